"""The page, its scripts and styles, and what makes a browser keep them."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path

FOLDERS = {
    "shell": "search/web/static",
    "game": "catan/web/static",
    "site": "search/web/site/static",
}
SUFFIXES = (".js", ".css", ".svg", ".png", ".woff2")
COLOUR = "#0d1922"
MANIFEST = {
    "name": "Catan Nexus",
    "short_name": "Nexus",
    "start_url": "./",
    "display": "standalone",
    "background_color": COLOUR,
    "theme_color": COLOUR,
    "icons": [
        {"src": f"site/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (192, 512)
    ],
}
HEAD = f"""\
  <meta http-equiv="Content-Security-Policy" content="default-src 'self'; base-uri 'none'">
  <meta name="theme-color" content="{COLOUR}">
  <link rel="manifest" href="manifest.json">
  <link rel="apple-touch-icon" href="site/icon-192.png">
  <link rel="stylesheet" href="site/site.css">
"""
SERVICE_WORKER = "service-worker.js"
_UNFILLED = '{ version: "", files: {} }'
_IMPORT = re.compile(r'from "\.(\.?/[\w/.-]+)"')


def pages() -> dict[str, bytes]:
    """By their paths, which are all relative so that the site works in any folder of a host."""
    files = {
        f"{prefix}/{path.name}": path.read_bytes().replace(b'from "/shell/', b'from "../shell/')
        for prefix, folder in FOLDERS.items()
        for path in sorted(Path(folder).iterdir())
        if path.suffix in SUFFIXES and path.name != SERVICE_WORKER
    }
    files["shell/transport.js"] = b'export * from "../site/transport.js";\n'
    first = sorted(_imported(files, "shell/app.js") | _imported(files, "game/splash.js"))
    head = HEAD + "".join(f'  <link rel="modulepreload" href="{name}">\n' for name in first)
    page = Path(FOLDERS["shell"], "index.html").read_text("utf-8").replace('"/shell/', '"shell/')
    files["index.html"] = page.replace("  <title>", f"{head}  <title>", 1).encode()
    files["manifest.json"] = json.dumps(MANIFEST).encode()
    return files


def _imported(files: Mapping[str, bytes], script: str) -> set[str]:
    """The script and all that it needs. Named in the page, they load side by side."""
    found, waiting = set(), [script]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            for path in _IMPORT.findall(files[name].decode()):
                waiting.append(path[2:] if path[0] == "." else name.partition("/")[0] + path)
    return found


def service_worker(files: Mapping[str, bytes]) -> bytes:
    """It lists every file, so any change to the site changes it, and browsers notice that."""
    listed = {name: [len(data), hashlib.sha256(data).hexdigest()] for name, data in files.items()}
    version = hashlib.sha256(json.dumps(listed, sort_keys=True).encode()).hexdigest()[:16]
    before, after = Path(FOLDERS["site"], SERVICE_WORKER).read_text("utf-8").split(_UNFILLED)
    return (before + json.dumps({"version": version, "files": listed}) + after).encode()
