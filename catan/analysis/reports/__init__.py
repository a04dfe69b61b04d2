"""Reviews as HTML and as JSON.

It may import `catan.analysis.review`, `catan.analysis.records` and the layers below them.
"""
