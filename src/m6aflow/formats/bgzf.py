"""bgzip files, made of pieces that were compressed apart, and their tabix indexes."""

import io
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import pysam
from Bio.bgzf import BgzfBlocks, BgzfWriter

from m6aflow.errors import InputError

BLOCK = 1 << 16
END_MARKER = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


def to_bgzf(text: bytes) -> bytes:
    """Whole blocks, without the end marker."""
    blocks = io.BytesIO()
    writer = BgzfWriter(fileobj=blocks, compresslevel=1)
    for start in range(0, len(text), BLOCK):
        writer.write(text[start : start + BLOCK])
    if len(text) % BLOCK:
        writer.flush()
    return blocks.getvalue()


def copy_rows(source: Path, header_size: int, target: BinaryIO) -> bool:
    """Copy a table's blocks as they are, if it is complete and its header has a block to itself."""
    with source.open("rb") as file:
        try:
            _, first, _, unpacked = next(BgzfBlocks(file))
        except (ValueError, AssertionError, RuntimeError):
            return False
        last = file.seek(-len(END_MARKER), io.SEEK_END)
        if unpacked != header_size or file.read() != END_MARKER:
            return False
        for start in range(file.seek(first), last, 1 << 22):
            target.write(file.read(min(1 << 22, last - start)))
    return True


def index_bed(scratch: Path, path: Path, skipped_lines: int = 0) -> None:
    """Index the file that will become `path`: with TBI, which more programs read, or past 512 Mb with CSI."""
    pysam.set_verbosity(0)
    for csi in (False, True):
        with suppress(OSError):
            pysam.tabix_index(
                str(scratch), seq_col=0, start_col=1, end_col=2, zerobased=True, line_skip=skipped_lines, csi=csi
            )
            return
    raise InputError(f"{path}: cannot be indexed: its rows are not sorted, or the disk is full")


def drop_stale_indexes(path: Path) -> None:
    table = path.resolve()
    for index in (Path(f"{table}.tbi"), Path(f"{table}.csi")):
        if index.exists() and index.stat().st_mtime_ns < table.stat().st_mtime_ns:
            index.unlink()
