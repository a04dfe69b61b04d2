from tests.search.web.browser import browser, context, visit

__all__ = ["browser", "context", "visit"]
