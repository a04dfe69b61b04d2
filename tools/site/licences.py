"""The licences of all that the site holds besides this project."""

import json
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from tools.site.downloads import PYODIDE

# Pyodide's Python is linked with these. The toolchain's Python brings their licences along.
LINKED = ("bzip2", "libexpat", "libffi", "liblzma", "libmpdec", "libzlib", "zstd")


def licences(libraries: Path) -> str:
    parts = ["This site holds the following works, each under the licence that follows its name."]
    for work, file in _files(libraries):
        parts.append(f"{'=' * 80}\n{work}\n{'=' * 80}\n\n{file.read_text('utf-8', 'replace')}")
    return "\n\n".join(parts)


def _files(libraries: Path) -> Iterator[tuple[str, Path]]:
    source = "whose source is at https://github.com/pyodide/pyodide"
    yield f"Pyodide {PYODIDE}, {source}", Path(__file__).with_name("pyodide-licence.txt")
    yield "Python", Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    (emscripten,) = Path(sys.prefix, "lib").glob("emscripten-*")
    yield "Emscripten", emscripten / "LICENSE"
    yield "musl", emscripten / "system/lib/libc/musl/COPYRIGHT"
    yield "LLVM's runtime libraries", emscripten / "system/lib/libcxx/LICENSE.TXT"
    for name in LINKED:
        (record,) = Path(sys.prefix, "conda-meta").glob(f"{name}-[0-9]*.json")
        package = Path(json.loads(record.read_bytes())["extracted_package_dir"])
        yield from _all_in(name, package / "info/licenses")
    for info in sorted(libraries.glob("*.dist-info")):
        yield from _all_in(info.stem.replace("-", " "), info / "licenses")
    yield "Figtree", Path("search/web/static/figtree-license.txt")


def _all_in(work: str, folder: Path) -> list[tuple[str, Path]]:
    if not (files := sorted(path for path in folder.rglob("*") if path.is_file())):
        raise FileNotFoundError(f"the licence of {work} is not in {folder}")
    return [(f"{work}: {file.relative_to(folder).as_posix()}", file) for file in files]
