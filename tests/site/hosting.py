"""A plain file server for the built site, which compresses as the usual hosts do."""

import gzip
import mimetypes
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILT = ROOT / "build/site"
FOLDER = "/some/folder/"
_COMPRESSED = (".html", ".js", ".css", ".json", ".svg", ".txt", ".wasm")
_packed = cache(lambda data: gzip.compress(data, 6))


@cache
def built_files():
    files = (path for path in BUILT.rglob("*") if path.is_file())
    return {path.relative_to(BUILT).as_posix(): path.read_bytes() for path in files}


class Host(ThreadingHTTPServer):
    """Serves `files` in a sub-folder, with no special headers. `sent` counts the bytes."""

    def __init__(self, compress=False):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.compress = dict(built_files()), compress
        self.sent, self.is_up = 0, True
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + FOLDER

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def warm_up(self):
        """A real host has compressed its files before anybody asks."""
        for name, data in self.files.items():
            if name.endswith(_COMPRESSED):
                _packed(data)

    def handle_error(self, request, client_address):
        """A page may close in mid-download."""

    def answer(self, method, path, body):
        name = path.removeprefix(FOLDER).partition("?")[0] or "index.html"
        return name, self.files.get(name)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.server.is_up:
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        name, data = self.server.answer(self.command, self.path, body)
        if data is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/x-binary")
        if self.server.compress and name.endswith(_COMPRESSED):
            data = _packed(data)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.server.sent += len(data)
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass
