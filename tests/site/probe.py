"""Running Python of one's own in the built site's Pyodide, in a Web Worker."""

import inspect
import json

from tests.site.hosting import Host

_WORKER = b"""
import { loadPython } from "./site/python.js";
const python = loadPython();
onmessage = async ({ data }) => postMessage((await python).runPython(data));
"""
_ASK = """code => new Promise((resolve, reject) => {
    window.worker ??= new Worker("probe.js", { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => reject(new Error(event.message));
    worker.postMessage(code);
})"""


class Probe(Host):
    """With `relaxed` false, it does as a browser without relaxed vector instructions would."""

    def __init__(self, context, relaxed=True):
        super().__init__()
        refusal = b"" if relaxed else b"WebAssembly.validate = () => false;"
        self.files |= {
            "probe.js": _WORKER + refusal,
            "index.html": b'<link rel=icon href="data:,">',
        }
        self._context, self._page = context, None

    def call(self, function, *arguments):
        """`function` imports what it needs itself, and its arguments and result are JSON."""
        if self._page is None:
            self._page = self._context.new_page()
            self._page.goto(self.url)
        call = f"json.dumps({function.__name__}(*json.loads({json.dumps(arguments)!r})))"
        return json.loads(
            self._page.evaluate(_ASK, f"import entry, json\n{inspect.getsource(function)}\n{call}")
        )
