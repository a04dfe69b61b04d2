"""The C kernels alone, built for this processor and for 64-bit Arm, which an emulator runs."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from nn.inference.native import available_kernels

SOURCE = Path(__file__).with_name("kernels.c")
FLAGS = ["-O3", "-ffp-contract=off", "-fno-trapping-math", "-static", f"-I{SOURCE.parents[3]}"]
pytestmark = pytest.mark.skipif(platform.system() != "Linux", reason="it links statically")


def hashes(folder, compiler, *flags, emulator=()):
    for program in (compiler, *emulator):
        if not shutil.which(program) and not os.environ.get("CI"):
            pytest.skip(f"{program} is not installed")
    subprocess.run([compiler, *FLAGS, *flags, SOURCE, "-lm", "-o", folder / "kernels"], check=True)
    lines = subprocess.check_output([*emulator, folder / "kernels"], text=True).splitlines()
    return dict(line.split() for line in lines)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return hashes(tmp_path_factory.mktemp("plain"), "gcc", "-DLANES_PLAIN")


def test_each_kernel_of_this_processor_gives_the_bits_of_the_plain_c(plain, tmp_path):
    expected = dict.fromkeys(available_kernels(), plain["portable"]) | {"lanes": plain["lanes"]}
    assert hashes(tmp_path, "gcc") == expected


def test_neon_gives_the_same_bits(plain, tmp_path):
    found = hashes(tmp_path, "aarch64-linux-gnu-gcc", emulator=["qemu-aarch64"])
    assert found == dict.fromkeys(["portable", "neon"], plain["portable"]) | {
        "lanes": plain["lanes"]
    }
