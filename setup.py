"""Builds the compiled parts, with the system's GCC or Clang if it has one, and else with Zig.

They use extensions of C++ that MSVC lacks, so Windows always uses Zig. Zig's compiler is Clang with
its own linker and libraries, and pip fetches it for the duration of the build.
"""

import os
import platform
import shlex
import subprocess
import sys
import sysconfig
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

ZIG = "ziglang>=0.17.1,<0.18"  # Each series of Zig may change its options.
MODULES = [
    "backends.native._kernel",
    "backends.native.components._components",
    "backends.native.domains._search",
    "backends.native.frontier._counter",
    "proof._checker",
    "games.states._states",
    "solids._disassembler",
]
FLAGS = ["-std=c++17", "-O3", "-pthread", "-g0", *os.environ.get("EVERYWAY_FLAGS", "").split()]
# Python may ask for a macOS so old that its C++ library lacks parts of C++17.
SYSTEM_FLAGS = ["-mmacosx-version-min=10.15"] if sys.platform == "darwin" else []
PROBE = "#include <optional>\nint main() { return std::optional<__int128>(0).value(); }\n"


def succeeds(command):
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def has_system_compiler():
    """Whether the compilers that setuptools would call can build a small program in C++17."""
    if sys.platform == "win32":
        return False
    if sys.platform == "darwin" and not succeeds(["xcode-select", "--print-path"]):
        return False  # The compiler is then a stub, which opens a window that offers to install it.
    c, cpp = (shlex.split(os.environ.get(n, sysconfig.get_config_var(n))) for n in ("CC", "CXX"))
    with TemporaryDirectory() as folder:
        source = Path(folder, "probe.cpp")
        source.write_text(PROBE)
        words = ["-std=c++17", *SYSTEM_FLAGS, source, "-o", Path(folder, "probe")]
        return succeeds([*c, "-c", *words]) and succeeds([*cpp, *words])


def zig_platform_flags():
    """Returns the flags with which Zig builds a module for this Python.

    They name a target, since Zig would otherwise use every instruction of this machine's CPU, and
    a wheel would crash on another.
    """
    if sys.platform == "win32":
        # OR-Tools has no wheel for Windows on Arm, so Python is for x86-64 there too.
        library = Path(sys.base_prefix, "libs", "python{}{}.lib".format(*sys.version_info))
        return ["-target", "x86_64-windows-gnu", "-DMS_WIN64", library]
    cpu = platform.machine().replace("arm64", "aarch64")
    if sys.platform == "darwin":
        return ["-target", f"{cpu}-macos", "-undefined", "dynamic_lookup"]
    # OR-Tools needs this glibc too. Debian keeps one of Python's headers outside Python's folder.
    headers = Path(sysconfig.get_path("include")).parent
    return ["-target", f"{cpu}-linux-gnu.2.27", "-idirafter", headers]


class Build(build_ext):
    """The command that builds the modules with the system's compiler."""

    compiler_name = "the system's C++ compiler"
    advice = "To try Zig's compiler in its place, set the environment variable CXX to false."

    def run(self):
        if not any(Path(folder, "Python.h").exists() for folder in self.include_dirs):
            raise CCompilerError(
                "everyway cannot be built, because this Python has no header file Python.h. "
                "Install the package python3-dev on Debian or Ubuntu, or python3-devel on Fedora."
            )
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            raise CCompilerError(
                f"everyway cannot be built, because {self.compiler_name} failed. "
                f"Its messages above say why. {self.advice}"
            ) from error


class BuildWithZig(Build):
    """The command that builds each module with one call of Zig."""

    compiler_name = "Zig's C++ compiler"
    advice = f"It comes from the package {ZIG}, and needs a home folder for its cache."

    def build_extension(self, module):
        # Zig writes more files beside its output, which must not get into the package.
        target = Path(self.get_ext_fullpath(module.name))
        output = Path(self.build_temp, target.name)
        for path in (output, target):
            path.parent.mkdir(parents=True, exist_ok=True)
        includes = [f"-I{folder}" for folder in module.include_dirs + self.include_dirs]
        # With -fwrapv, signed numbers wrap around, as they do under Python's own flags for GCC.
        flags = ["-shared", "-s", "-w", "-fPIC", "-fwrapv", "-DNDEBUG", *FLAGS, *includes]
        command = ["c++", *flags, *module.sources, *zig_platform_flags(), "-o", output]
        if subprocess.call([sys.executable, "-m", "ziglang", *command]):
            raise CCompilerError(module.name)
        self.copy_file(output, target)


def extension(name):
    """Returns the extension module of this name, which is built from the .pyx file of that name."""
    folder = "src/" + name.rpartition(".")[0].replace(".", "/")
    return Extension(
        name,
        [f"src/{name.replace('.', '/')}.pyx"],
        depends=glob(f"{folder}/**/*.hpp", recursive=True) + glob(f"{folder}/../*.hpp"),
        include_dirs=[folder],
        language="c++",
        extra_compile_args=FLAGS + SYSTEM_FLAGS,
        extra_link_args=["-pthread", *SYSTEM_FLAGS],
    )


needs_zig = not has_system_compiler()
setup(
    ext_modules=cythonize([extension(f"everyway.{name}") for name in MODULES], build_dir="build"),
    packages=[*find_packages("src"), "everyway.models"],
    setup_requires=[ZIG] if needs_zig else [],
    cmdclass={"build_ext": BuildWithZig if needs_zig else Build},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
