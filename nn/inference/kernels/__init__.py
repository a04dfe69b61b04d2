"""The native forward pass in C: one plain version, and the steps that each processor speeds up.

It imports nothing else from this project.
"""
