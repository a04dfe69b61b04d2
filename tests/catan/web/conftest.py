"""Each test that visits the board runs twice: on the server, and on the static site."""

from functools import partial

import pytest

from tests.search.web.browser import browser, context, visit_server
from tests.site.twin import Twin

__all__ = ["browser", "context"]


@pytest.fixture(params=["server", "site"])
def transport(request):
    return request.param


@pytest.fixture(scope="module")
def twin(built_site, browser):
    with Twin(browser) as twin:
        yield twin


@pytest.fixture
def visit(transport, request):
    if transport == "server":
        yield partial(visit_server, request.getfixturevalue("context"))
    else:
        with request.getfixturevalue("twin").visits() as visit:
            yield visit
