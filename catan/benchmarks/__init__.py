"""The measurements that ship with the package: speed, and trials of the review and the levels.

They may import `catan.analysis` and everything below it. Only their commands import them.
"""
