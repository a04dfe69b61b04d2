from tests.search.web.browser import browser, context

__all__ = ["browser", "context"]
