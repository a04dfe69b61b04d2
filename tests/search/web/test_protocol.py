from tests import typescript


def test_the_page_has_the_same_types_as_the_server():
    for path, text in typescript.files():
        assert path.read_text(encoding="utf-8") == text, "run python -m tests.typescript"
