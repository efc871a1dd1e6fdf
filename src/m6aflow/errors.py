"""The faults that are the user's to fix, and the log of what was skipped or inferred."""

import difflib
import logging
from collections.abc import Iterable
from itertools import islice
from typing import SupportsInt

log = logging.getLogger("m6aflow")


class InputError(ValueError):
    """Data that cannot be used. The message is one line that names the file and the cause."""


class UsageError(InputError):
    """Options that do not fit together."""


def some(names: Iterable[object], most: int = 3) -> str:
    """The first few names, for a message."""
    shown = [str(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def suggestion(word: object, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(word), list(known), n=1)
    return f" (did you mean '{close[0]}'?)" if close else ""


def require_choice(name: str, value: object, choices: Iterable[str]) -> None:
    if value not in (known := list(choices)):
        raise UsageError(f"{name} '{value}' is none of {', '.join(known)}{suggestion(value, known)}")


def report_count(count: SupportsInt, what: str) -> None:
    if int(count):
        log.info("%s: %s", what, f"{int(count):,}")
