"""The board inside a browser: what takes the place of the server, its threads and its disk.

It may import the rest of `search.web`. See docs/site.md.
"""
