"""A custom track for genome browsers: BED under a track line, with bgzip and a tabix index."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from m6aflow.formats.bgzf import END_MARKER, index_bed, to_bgzf
from m6aflow.formats.tables import to_lines


@contextmanager
def track_writer(path: Path, settings: Mapping[str, str]) -> Iterator[Callable[[pa.Table], object]]:
    """Yields a function that appends sorted BED rows."""
    # A track line has no escapes, and UCSC shows its values in a web page.
    plain = {key: re.sub(r"[^\w.,:()+-]+", " ", value, flags=re.ASCII).strip() for key, value in settings.items()}
    pairs = [f'{key}="{value}"' if " " in value else f"{key}={value}" for key, value in plain.items()]
    with path.open("wb") as file:
        file.write(to_bgzf(f"track {' '.join(pairs)}\n".encode()))
        yield lambda features: file.write(to_bgzf(to_lines(features)))
        file.write(END_MARKER)
    index_bed(path, Path(path.name), skipped_lines=1)
