"""Each test that visits the board runs twice: on the server, and on the static site."""

from functools import partial

import pytest

from tests.search.web.browser import READY, browser, context, open_page, visit_server
from tests.site.twin import MIRROR, Twin

__all__ = ["browser", "context"]


@pytest.fixture(params=["server", "site"])
def transport(request):
    return request.param


@pytest.fixture
def visit(transport, context, request):
    if transport == "server":
        yield partial(visit_server, context)
        return
    request.getfixturevalue("built_site")
    context.add_init_script(path=MIRROR)
    with Twin() as twin:
        context.homes.append(twin.origin)

        def visit(server, ready=READY, through=None):
            twin.stand_in_for(server)
            return open_page(context, through or twin.url, ready)

        yield visit
        for page in context.pages:  # before the host goes, which they report to
            page.close()
