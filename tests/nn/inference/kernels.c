/* Runs each kernel that this processor has on one made-up net, and prints a hash of its results.
 * The last line is a hash of what the functions of lanes.h give. */
#include <stdio.h>
#include <stdlib.h>

#include "nn/inference/kernels/kernels.h"
#include "search/core/lanes.h"

enum { INPUTS = 528, WIDTH = 432, INNER = 112, HEAD = 48, MOVE = 7, ROOM = 1 << 18 };

static uint64_t state, hash;

static int draw(int below) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)(state >> 33) % below;
}

static void note(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * 1099511628211u;
}

static void *zeros(void) { return memset(aligned_alloc(64, 4 * ROOM), 0, 4 * ROOM); }

static float *floats(int count, float size) {
    float *x = zeros();
    for (int i = 0; i < count; i++) x[i] = (float)(draw(2001) - 1000) * size / 1000;
    return x;
}

static Layer layer(int inputs, int width, int levels) {
    int most = levels ? 400 : 32766;
    int16_t *rows = zeros();
    for (int i = 0; i < inputs * width; i++) rows[i] = (int16_t)(draw(2 * most + 1) - most);
    return (Layer){rows, floats(width, 0.3f / most), floats(width, 0.1f), inputs, width, levels};
}

static void run(Kernels kernels) {
    Layer blocks[2];
    Trunk net = {layer(INPUTS, WIDTH, 8192), .blocks = blocks, .depth = 1};
    net.head = layer(WIDTH, HEAD, 0);
    blocks[0] = layer(WIDTH, INNER, 4096);
    blocks[1] = layer(INNER, WIDTH, 0);
    Workspace work = {{zeros(), zeros(), zeros(), zeros(), .stride = 576}, zeros(), zeros(),
                      zeros(), zeros(), 576, zeros(), zeros()};
    Scorer scorer = {zeros(), zeros(), zeros(), zeros(), MOVE, SCORER_LANES};
    scorer.rows = floats(MOVE * SCORER_LANES, 1);
    scorer.bias = floats(SCORER_LANES, 1);
    scorer.direct = floats(SCORER_LANES, 1);
    scorer.readout = floats(SCORER_LANES, 1);
    float *features = floats(MOST_BATCHED * INPUTS, 2), *outputs = zeros();
    for (int count = 1; count <= MOST_BATCHED; count++) {
        for (int i = 0; i < 10 * count; i++) features[draw(count * INPUTS)] *= -1;
        kernels.forward(&net, &work, features, count, outputs);
        float logit = kernels.score(&scorer, features, outputs);
        note(outputs, count * HEAD * sizeof *outputs);
        note(&logit, sizeof logit);
    }
}

static void run_lanes(void) {
    for (const float *x = floats(400, 9), *end = x + 392; x < end; x += 4) {
        Lanes a = lanes_load(x), b = lanes_load(x + 4), mask = lanes_above(a, b);
        Lanes size = lanes_mul(a, a), whole = lanes_to_ints(size);
        Lanes found[] = {
            lanes_add(a, b), lanes_sub(a, b), lanes_div(a, lanes_all(3)), lanes_sqrt(size),
            lanes_equal(lanes_min(a, b), a), lanes_max(a, b), lanes_from_ints(whole),
            lanes_either(lanes_only(a, mask), lanes_unless(b, mask)), lanes_shifted(whole, 23),
            lanes_upper_halves(a), lanes_from_bytes((uint32_t)draw(1 << 30)),
            lanes_zip_low(a, b), lanes_zip_high(a, b), lanes_all(lanes_first(b)),
        };
        note(found, sizeof found);
    }
}

int main(void) {
    const char *names[] = {"portable", "neon", "wasm", "ssse3", "avx2", "avx512", "vnni", "lanes"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Kernels kernels;
        state = hash = 1;
        if (!strcmp(names[i], "lanes")) run_lanes();
        else if (find_kernels(names[i], &kernels)) run(kernels);
        else continue;
        printf("%s %llx\n", names[i], (unsigned long long)hash);
    }
}
