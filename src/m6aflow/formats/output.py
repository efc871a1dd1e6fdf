"""Outputs appear whole or not at all."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from m6aflow.errors import InputError, UsageError


@contextmanager
def staged(path: Path | None) -> Iterator[Path]:
    """A scratch path to write to. If the block succeeds, it and any file beside it move into place.

    With no path, or a device or pipe, the finished file is copied to standard output or to that.
    """
    if path is None or (path.exists() and not path.is_file()):
        if path is not None and path.is_dir():
            raise UsageError(f"{path} is a folder: name a file to write")
        with TemporaryDirectory(prefix="m6aflow-") as folder:
            yield Path(folder, "output")
            _pour(Path(folder, "output"), path)
        return
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".m6aflow-", dir=target.parent) as folder:
            yield Path(folder, target.name)
            # The main file first: an index must never describe an older one.
            for written in sorted(Path(folder).iterdir()):
                written.replace(target.parent / written.name)
    except OSError as error:
        if isinstance(error, BrokenPipeError):  # of another output, which goes to a pipe
            raise
        if error.filename is None or ".m6aflow-" in str(error.filename):
            raise InputError(f"{path}: cannot write: {error.strerror or error}") from error
        raise


def _pour(source: Path, path: Path | None) -> None:
    with source.open("rb") as finished:
        if path is None:
            shutil.copyfileobj(finished, sys.stdout.buffer)
            sys.stdout.flush()
        else:
            with path.open("wb") as device:
                shutil.copyfileobj(finished, device)


def refuse_overwrite(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    existing = [path for path in inputs if path.is_file()]
    for output in outputs:
        if output and output.is_file() and any(os.path.samefile(output, path) for path in existing):  # noqa: PTH121
            raise UsageError(f"{output} is an input: choose another name for the output")


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1, allow_nan=False) + "\n")
