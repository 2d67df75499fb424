"""Builds the compiled parts. Without a C++ compiler the install goes on without them."""

import os
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup


def extension(name):
    """Returns the extension module of this name, which is built from the .pyx file of that name."""
    folder = "src/" + name.rpartition(".")[0].replace(".", "/")
    return Extension(
        name,
        [f"src/{name.replace('.', '/')}.pyx"],
        depends=glob(f"{folder}/**/*.hpp", recursive=True) + glob(f"{folder}/../*.hpp"),
        include_dirs=[folder],
        language="c++",
        extra_link_args=["-pthread"],
        extra_compile_args=[
            "-std=c++17",
            "-O3",
            "-pthread",
            "-g0",
            *os.environ.get("EVERYWAY_FLAGS", "").split(),
        ],
    )


names = [
    "backends.native._kernel",
    "backends.native.components._components",
    "backends.native.domains._search",
    "backends.native.frontier._counter",
    "proof._checker",
    "games.states._states",
    "solids._disassembler",
]
extensions = cythonize([extension(f"everyway.{name}") for name in names], build_dir="build")
for built in extensions:
    built.optional = True
setup(
    ext_modules=extensions,
    packages=[*find_packages("src"), "everyway.models"],
    options={"build_ext": {"parallel": os.cpu_count()}},
)
