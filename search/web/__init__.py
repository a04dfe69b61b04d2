"""The analysis board for any game of up to four seats. A game plugs in a View. See docs/board.md.

The Server is in search.web.server, so that a command's --help need not load aiohttp.

It may import the rest of `search`.
"""

from search.web.view import Analyst, Candidate, Report, Transcript, View

__all__ = ["Analyst", "Candidate", "Report", "Transcript", "View"]
