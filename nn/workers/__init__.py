"""Where self-play runs: in this process, in child processes, or on a Ray cluster.

It may import `nn.experience` and the layers below that.
"""
