"""Stands in for SGLang's compiled kernels.

SGLang imports them even where it calls none. Only speculative decoding calls some, and those are here in plain Python.
"""

from collections.abc import Callable
from typing import NoReturn

from sgl_kernel import speculative


def __getattr__(name: str) -> Callable[..., object]:
    if name.startswith("__"):
        raise AttributeError(name)

    def absent(*args: object, **keywords: object) -> NoReturn:
        raise NotImplementedError(f"sgl_kernel.{name} is not installed")

    return getattr(speculative, name, absent)
