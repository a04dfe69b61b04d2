"""The training loop, with its learner, losses, replay window and metrics.

It may import every other subpackage of `nn`, and `search`.
"""
