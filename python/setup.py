"""Build the one native module: src/flangeway/_native.c, with the C library of ../capi linked into it."""

import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CAPI = Path(__file__).resolve().parent.parent / "capi"


class BuildWithGo(build_ext):
    """Has Go compile the library first."""

    def build_extension(self, extension: Extension) -> None:
        archive = str(Path(self.build_temp, "libflangeway.a").resolve())
        go_build = ["go", "build", "-buildmode=c-archive", "-trimpath", "-buildvcs=false", "-o", archive]
        subprocess.run(["env", "CGO_ENABLED=1", *go_build], cwd=CAPI, check=True)
        extension.extra_objects = [archive]
        self.force = True  # setuptools does not know the archive's sources
        super().build_extension(extension)


setup(
    cmdclass={"build_ext": BuildWithGo},
    ext_modules=[
        Extension(
            "flangeway._native",
            ["src/flangeway/_native.c"],
            include_dirs=[str(CAPI)],
            # Go's own symbols stay hidden, or those of another module written in Go could take their place.
            extra_link_args=["-pthread", "-s", "-Wl,--exclude-libs,ALL"] if sys.platform == "linux" else [],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
