"""Turns the C that Cython made of the kernels, and of all that they call, into CUDA.

A GPU thus plays by the same rules and computes the same features as the CPU, from one source.
Cython gives a type or a function the same name in every module, so their files can be merged.
"""

import array
import re
from collections.abc import Iterator
from pathlib import Path

from catan.swarm.kernels import KERNELS, grid_bytes

ROOT = Path(__file__).resolve().parents[2]
GENERATED = ROOT / "build" / "cython"
HEADERS = ("search/core/lanes.h", "catan/swarm/storing.h")
KERNEL = "__pyx_f_5catan_5swarm_7kernels_"
TABLES = "__pyx_t_5catan_5swarm_6tables_Tables"
GRID = "__pyx_v_5catan_6engine_4grid_grid"

NAME = re.compile(r"\b__pyx_(?:f_|t_|e_|v_)\d+[a-z]\w+")
DEFINITIONS = re.compile(
    r"^(?:struct __pyx_t_\w+ \{\n.*?^\};|enum +\{\n.*?^\};|typedef [\w ]+ __pyx_t_\w+;"
    r"|static [^\n;]*__pyx_f_[^\n;]*\) \{\n.*?^\}$|static [\w ]+ __pyx_v_\w+\[\w+\];)",
    re.MULTILINE | re.DOTALL,
)
PRELUDE = """
typedef signed char int8_t; typedef unsigned char uint8_t;
typedef short int16_t; typedef unsigned short uint16_t;
typedef int int32_t; typedef unsigned int uint32_t;
typedef long long int64_t; typedef unsigned long long uint64_t;
typedef int Py_ssize_t;
#define UINT32_MAX 0xFFFFFFFFu
#define CYTHON_INLINE inline
#define CYTHON_UNUSED
#define likely(x) (x)
#define unlikely(x) (x)
#define __Pyx_pretend_to_initialize(x)
#define catan_popcount __popcll
#define catan_lowest(x) (__ffsll(x) - 1)
#define LANES_PLAIN
"""
# Without these, a struct is copied byte by byte.
ALIGNED = """
template <class T> inline void *aligned(T *pointer) {
  return __builtin_assume_aligned((const void *)pointer, alignof(T));
}
#define memcpy(to, from, size) memcpy(aligned(to), aligned(from), size)
#define memset(to, byte, size) memset(aligned(to), byte, size)
"""


def generated_file(name: str) -> Path:
    """The C of the module in a name such as __pyx_f_5catan_6engine_4core_bundle."""
    rest, parts = name[len("__pyx_f_") :], []
    while found := re.match(r"\d+", rest):
        end = found.end() + int(found[0])
        parts.append(rest[found.end() : end])
        rest = rest[end + 1 :]
    return GENERATED.joinpath(*parts).with_suffix(".c")


def definitions(path: Path) -> Iterator[tuple[str, str]]:
    """Each name that a C file defines, with its definition."""
    code = re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    for text in DEFINITIONS.findall(re.sub(r"\s*\n", "\n", code)):
        if text.startswith("enum"):
            names = re.findall(r"^ +(\w+)", text, re.MULTILINE)
        elif text.startswith("static"):
            names = re.findall(r"__pyx_[fv]_\w+", text)[:1]
        else:
            names = NAME.findall(text)[:1]
        yield from ((name, text) for name in names)


def gathered(roots: list[str]) -> list[str]:
    """The definitions of `roots` and of all that they use, each after what it needs."""
    known: dict[str, str] = {}
    seen: set[str] = set()
    ordered = []

    def add(name: str) -> None:
        if name not in known:
            known.update(definitions(generated_file(name)))
        if (text := known[name]) not in seen:
            seen.add(text)
            for used in NAME.findall(text):
                if used != GRID:
                    add(used)
            ordered.append(text)

    for root in roots:
        add(root)
    return ordered


def cuda_source() -> str:
    """For NVRTC, with the option -default-device. Raises ValueError outside a built checkout."""
    if not generated_file(KERNEL + KERNELS[0]).exists():
        raise ValueError("training on a GPU needs a checkout of the source, after `make build`")
    headers = [(ROOT / name).read_text(encoding="utf-8") for name in HEADERS]
    words = ", ".join(f"{word}ULL" for word in array.array("Q", grid_bytes()))
    layout = "__pyx_t_5catan_6engine_4grid_Grid"
    parts = [
        PRELUDE,
        *(re.sub(r"#include.*", "", header) for header in headers),
        ALIGNED,
        f"__device__ const uint64_t grid_words[] = {{{words}}};",
        f"#define {GRID} (*(const {layout} *)grid_words)",
        *gathered([layout, *(KERNEL + name for name in KERNELS)]),
    ]
    for name in KERNELS:
        parts.append(
            f'extern "C" __global__ void {name}(uint64_t tables, int count) {{\n'
            f"  int index = blockIdx.x * blockDim.x + threadIdx.x;\n"
            f"  if (index < count) {KERNEL}{name}(({TABLES} *)tables, index);\n"
            f"}}"
        )
    return "\n".join(parts)
