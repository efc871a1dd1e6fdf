"""m6a-scan: the candidate sites as a table."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from m6aflow.errors import log
from m6aflow.formats.tables import table_writer
from m6aflow.steps.reference import Inputs, Reference, Selection, run_batches
from m6aflow.transcripts.motif import Motif


def scan(inputs: Inputs, selection: Selection, motif: str, output: Path | None, threads: int = 1) -> None:
    pattern, reference = Motif.parse(motif), Reference.open(inputs, threads)
    mode, rows = reference.mode(selection.mode), reference.select(selection)
    with table_writer(output) as writer:

        def work(batch: np.ndarray) -> tuple[pa.Table, bytes]:
            sites = reference.scan(batch, mode, pattern)
            table = sites.table().take(reference.order(sites))
            # Later steps read these two, so that they cannot be given another mode or motif by mistake.
            for name, value in {"mode": mode, "motif": str(pattern)}.items():
                table = table.append_column(name, pa.repeat(value, len(table)))
            return writer.prepare(table)

        for prepared in run_batches(work, reference.batches(rows, mode), threads):
            writer.write(prepared)
    log.info(f"{writer.rows:,} candidate sites in {len(rows):,} transcripts")
