"""Compiles every Cython module. NEXUS_CHECKED=1 turns bounds checks on."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext

ROOTS = ["search", "nn", "catan", "colonist_bridge"]
# Only the roots are searched: a search from the top walks everything in a clone, through links too.
PACKAGES = ROOTS + [f"{root}.{name}" for root in ROOTS for name in find_namespace_packages(root)]
CHECKED = os.environ.get("NEXUS_CHECKED") == "1"


class BuildExt(build_ext):
    def build_extensions(self) -> None:
        # No -march: one binary runs on any processor, and kernels choose AVX2 at run time.
        # Without contraction, Arm and x86-64 round alike and a seed gives one game everywhere.
        flags = ["-fno-math-errno", "-ffp-contract=off", "-fno-trapping-math"]
        flags += ["-O1", "-g"] if CHECKED else ["-O3", "-g0"]
        for extension in self.extensions:
            extension.extra_compile_args = (
                ["/O2"] if self.compiler.compiler_type == "msvc" else flags
            )
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[".", source.parent.as_posix()],
        depends=[header.as_posix() for header in source.parent.rglob("*.h")],
    )


setup(
    packages=[*PACKAGES, "catan.checkpoints"],
    package_dir={"catan.checkpoints": "checkpoints"},
    cmdclass={"build_ext": BuildExt},
    ext_modules=cythonize(
        [extension(source) for root in ROOTS for source in sorted(Path(root).rglob("*.pyx"))],
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
)
