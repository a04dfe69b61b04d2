"""A pytest plugin for `make windows-check`: a test that imports what Wine lacks is skipped."""

import sys

import pytest

ABSENT = {"torch", "tensorboard", "matplotlib", "ray", "onnx", "onnxruntime", "Cython", "pyximport"}


class Skipper:
    @staticmethod
    def find_spec(name, *_):
        if name in ABSENT:
            pytest.skip(f"{name} is not installed", allow_module_level=True)


sys.meta_path.append(Skipper)
