"""The ninth column of GTF (`key "value";`) and GFF3 (`key=value;`). Ten times as quick as a regex."""

import numpy as np
import pyarrow as pa

from m6aflow.arrays import offsets_of
from m6aflow.jit import kernel
from m6aflow.transcripts.bases import gather

SPACE, QUOTE, SEMICOLON, EQUALS = b' ";='


def attribute(attributes: pa.StringArray, keys: list[str]) -> pa.StringArray:
    """On each row, the value of the first of the keys that has one, or empty text."""
    _, offsets, characters = attributes.buffers()
    bounds = np.frombuffer(offsets, np.int32)[attributes.offset :][: len(attributes) + 1].astype(np.int64)
    text = np.frombuffer(characters, np.uint8).copy()
    starts, ends = np.zeros((2, len(attributes)), np.int64)
    for key in keys:
        _find_values(text, bounds, np.frombuffer(key.encode(), np.uint8), starts, ends)
    values = (pa.py_buffer(offsets_of(ends - starts).astype(np.int32)), pa.py_buffer(gather(text, starts, ends)))
    return pa.StringArray.from_buffers(len(attributes), *values)


@kernel
def _find_values(text: np.ndarray, bounds: np.ndarray, key: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    """Set the bounds of the key's value on the rows that have none yet."""
    for row in range(len(starts)):
        at, stop = bounds[row], bounds[row + 1]
        while at < stop and starts[row] == ends[row]:
            while at < stop and (text[at] == SPACE or text[at] == SEMICOLON):
                at += 1
            matched = 0
            while at < stop and matched < len(key) and text[at] == key[matched]:
                at, matched = at + 1, matched + 1
            found = matched == len(key) and at < stop and (text[at] == SPACE or text[at] == EQUALS)
            while at < stop and text[at] != SPACE and text[at] != EQUALS and text[at] != SEMICOLON:
                at += 1
            while at < stop and (text[at] == SPACE or text[at] == EQUALS):
                at += 1
            closing = QUOTE if at < stop and text[at] == QUOTE else SEMICOLON
            start = at = at + (closing == QUOTE)
            while at < stop and text[at] != closing:
                at += 1
            if found:
                starts[row], ends[row] = start, at
            at += 1
