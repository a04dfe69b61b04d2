"""What a net is: its architecture, its torch modules, its checkpoint file, and how it grows.

It may import `search`.
"""
