"""Self-play, and the training rows that it makes: trajectories, rows and shards.

It may import `nn.config`, `nn.inference`, `nn.model` and `search`.
"""
