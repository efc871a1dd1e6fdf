"""A custom track for genome browsers: BED under a track line, with bgzip and a tabix index."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pysam
from Bio.bgzf import BgzfWriter

from m6aflow.formats.tables import LAST_TBI_POSITION, to_bgzf, to_lines


@contextmanager
def track_writer(path: Path, settings: Mapping[str, str]) -> Iterator[Callable[[pa.Table], None]]:
    """Yields a function that appends sorted BED rows."""
    # A track line has no escapes, and UCSC shows its values in a web page.
    plain = {key: re.sub(r"[^\w.,:()+-]+", " ", value, flags=re.ASCII).strip() for key, value in settings.items()}
    pairs = [f'{key}="{value}"' if " " in value else f"{key}={value}" for key, value in plain.items()]
    last_position = 0
    with path.open("wb") as file:

        def write(features: pa.Table) -> None:
            nonlocal last_position
            last_position = max(last_position, pc.max(features["end"]).as_py() or 0)
            file.write(to_bgzf(to_lines(features)))

        file.write(to_bgzf(f"track {' '.join(pairs)}\n".encode()))
        yield write
        BgzfWriter(fileobj=file).close()
    large = last_position >= LAST_TBI_POSITION
    pysam.tabix_index(str(path), seq_col=0, start_col=1, end_col=2, zerobased=True, line_skip=1, csi=large)
