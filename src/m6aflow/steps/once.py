"""Work that waits until it is needed, and is then done by one thread for all."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

Result = TypeVar("Result")


def once(make: Callable[..., Result]) -> Callable[..., Result]:
    remembered, lock = cache(make), threading.Lock()

    def get(*arguments: Any) -> Result:
        with lock:
            return remembered(*arguments)

    return get
