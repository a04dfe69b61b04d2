from tests.search.web.browser import browser, visit

__all__ = ["browser", "visit"]
