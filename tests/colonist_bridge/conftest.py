import pytest

from tests.standin.browser import Browser


@pytest.fixture(scope="package")
def browser(chromium, tmp_path_factory):
    with Browser(chromium, tmp_path_factory.mktemp("profile")) as running:
        yield running
