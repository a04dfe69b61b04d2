"""Stands in for safetensors, which has no wheel for Pyodide. It reads only the site's own nets."""

import json
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

_TYPES = {"F32": "<f4", "F16": "<f2", "I16": "<i2", "I8": "i1"}


class SafetensorError(Exception):
    pass


class safe_open(AbstractContextManager):
    def __init__(self, path, framework):
        content = Path(path).read_bytes()
        end = 8 + int.from_bytes(content[:8], "little")
        self._entries, self._data = json.loads(content[8:end]), memoryview(content)[end:]
        self._metadata = self._entries.pop("__metadata__", None)

    def __exit__(self, *exception):
        pass

    def metadata(self):
        return self._metadata

    def keys(self):
        return sorted(self._entries)

    def get_tensor(self, name):
        entry = self._entries[name]
        values = np.frombuffer(self._data[slice(*entry["data_offsets"])], _TYPES[entry["dtype"]])
        return values.reshape(entry["shape"]).copy()
