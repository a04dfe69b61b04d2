"""Games and positions as values, as files and in words.

It may import `catan.engine` and `search.support`.
"""
