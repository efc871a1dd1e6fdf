"""A model on disk: a zip of one JSON description and plain NumPy arrays. Reading one runs no code."""

import io
import json
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from m6aflow.errors import InputError

FORMAT_VERSION = 1
DESCRIPTION = "model.json"
LARGEST_UNPACKED = 1 << 30
LARGEST_DESCRIPTION = 1 << 24
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, MemoryError, OSError),
    *(KeyError, TypeError, ValueError, OverflowError, SyntaxError, TokenError),
)


def write_model_file(path: Path, description: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    if sum(array.nbytes for array in arrays.values()) > LARGEST_UNPACKED - LARGEST_DESCRIPTION:
        raise InputError("the model is over the limit of 1 GiB: train on fewer negatives, or with boosted trees")
    heading = {"format": "m6aflow model", "format_version": FORMAT_VERSION}
    with zipfile.ZipFile(path, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same model is always the same bytes.
        text = json.dumps(heading | description, indent=1)
        archive.writestr(zipfile.ZipInfo(DESCRIPTION), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getbuffer(), zipfile.ZIP_DEFLATED)


def read_model_file(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    with path.open("rb") as file:
        start = file.read(2)
        if start != b"PK":
            what = "a Python pickle, which is never opened as it could run code" if start[:1] == b"\x80" else ""
            raise InputError(f"{path}: {what or 'not an m6aflow model'}; make a model with m6a-train")
        try:
            with zipfile.ZipFile(file) as archive:
                return _unpack(path, archive)
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"{path}: damaged, or not an m6aflow model") from error


def _unpack(path: Path, archive: zipfile.ZipFile) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    entries = archive.infolist()
    too_large = sum(entry.file_size for entry in entries) > LARGEST_UNPACKED
    if too_large or archive.getinfo(DESCRIPTION).file_size > LARGEST_DESCRIPTION:
        raise InputError(f"{path}: unpacks past the limit for a model, 1 GiB with 16 MiB of description")
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise ValueError("other methods unpack without a bound")

    def content(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size)  # bounded, whatever the compressed data holds

    description = json.loads(content(archive.getinfo(DESCRIPTION)), parse_constant=int)  # refuses NaN
    if (version := description["format_version"]) > FORMAT_VERSION:
        raise InputError(f"{path}: model format {version} is newer than {FORMAT_VERSION}; update m6aflow")
    return description, {
        entry.filename.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(content(entry)), allow_pickle=False)
        for entry in entries
        if entry.filename != DESCRIPTION
    }
