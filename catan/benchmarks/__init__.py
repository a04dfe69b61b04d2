"""The measurements of speed that `catan.bench` ships.

They may import `catan.analysis` and everything below it.
"""
