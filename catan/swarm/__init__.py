"""Self-play of two seats for a GPU: a hundred thousand games that move in step."""
