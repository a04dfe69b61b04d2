"""The layout: Cython sources keep the import contracts, and no module escapes them."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINTER = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
LAYERED = [contract for contract in LINTER["contracts"] if contract["type"] == "layers"]
IMPORT = re.compile(r"^\s*(?:from ([\w.]+) c?import \(?\s*(\w+)|c?import ([\w.]+))", re.MULTILINE)


def sources(*patterns):
    packages = [ROOT / package for package in LINTER["root_packages"]]
    return [path for folder in packages for each in patterns for path in folder.rglob(each)]


def depth(module, contract):
    """The number of the module's layer, counted from the top; None if it is in none."""
    prefix = "".join(f"{container}." for container in contract.get("containers", []))
    for number, layer in enumerate(contract["layers"]):
        if any(
            f"{module}.".startswith(f"{prefix}{name}.") for name in re.findall(r"[\w.]+", layer)
        ):
            return number
    return None


def test_cython_sources_import_only_downward():
    upward, compared = [], 0
    for path in sources("*.pyx", "*.pxd"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for parts in IMPORT.findall(path.read_text("utf-8")):
            imported = ".".join(filter(None, parts))
            for contract in LAYERED:
                ours, theirs = depth(module, contract), depth(imported, contract)
                if ours is not None and theirs is not None:
                    compared += 1
                    upward += [f"{module} -> {imported}"] * (theirs < ours)
    assert (upward, compared > 100) == ([], True)


@pytest.mark.parametrize(
    "contract", [c for c in LAYERED if "containers" in c], ids=lambda c: c["name"]
)
def test_every_module_has_its_layer(contract):
    """One that is in no layer could import anything, and be imported by anything."""
    (package,) = contract["containers"]
    folder = ROOT.joinpath(*package.split("."))
    inside = [
        path.relative_to(folder) for path in sources("*.py", "*.pyx") if folder in path.parents
    ]
    modules = {f"{package}.{Path(path.parts[0]).stem}" for path in inside} - {f"{package}.__init__"}
    assert sorted(module for module in modules if depth(module, contract) is None) == []


def test_only_the_commands_import_the_bridge():
    importers = {
        path.parent
        for path in sources("*.py", "*.pyx")
        for parts in IMPORT.findall(path.read_text("utf-8"))
        if "".join(parts).startswith("colonist_bridge")
        and ROOT / "colonist_bridge" not in path.parents
    }
    assert importers == {ROOT / "catan/commands"}
