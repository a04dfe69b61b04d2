"""Self-play of two seats for a GPU: a hundred thousand games that move in step.

It may import `catan.agent`, `nn` and everything below them. Only `catan.train_gpu` imports it.
"""
