"""Compiled loops that release the GIL and run wherever the package does, with or without a writable cache."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

import numba
from numba.core import caching

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _ReadOnlyLocator(caching.InTreeCacheLocator):
    """The code compiled into a container image, which Numba would ignore as it cannot write there."""

    def ensure_cache_path(self) -> None:
        pass


class _Store(caching.CompileResultCacheImpl):
    _locator_classes = (*caching.CacheImpl._locator_classes, _ReadOnlyLocator)  # type: ignore[assignment]


class _Cache(caching.FunctionCache):
    _impl_class = _Store

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return compiled
