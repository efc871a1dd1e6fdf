"""Gene models from GTF, GFF3 or BED12, told apart by content."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import InputError
from m6aflow.formats.bed import read_blocks
from m6aflow.formats.gff import read_gff
from m6aflow.formats.text import Fields, read_fields
from m6aflow.transcripts.annotation import Annotation
from m6aflow.transcripts.genes import CDS, EXON, build_annotation


def read_annotation(path: Path) -> Annotation:
    blocks = read_fields(path)
    first = next(blocks, None)
    if first is None:
        raise InputError(f"{path}: the file is empty, or holds only comments")
    line = first.lists[0].as_py()
    is_bed = len(line) > 2 and line[1].isdecimal() and line[2].isdecimal()
    transcripts, records = (_read_bed12 if is_bed else read_gff)(chain([first], blocks))
    annotation = build_annotation(transcripts, records) if len(records) else None
    if not annotation:
        raise InputError(f"{path}: no usable transcript; one needs exon rows with a strand and a transcript ID")
    return annotation


def _read_bed12(blocks: Iterable[Fields]) -> tuple[pd.DataFrame, pd.DataFrame]:
    transcripts, records, count = [], [], 0
    for fields in blocks:
        fields.require(fields.widths >= 12, "expected an annotation, as GTF, GFF3 or BED with 12 columns")
        line, starts, ends = read_blocks(fields)
        owners = count + np.arange(len(fields))
        coding = pd.DataFrame({"owner": owners, "kind": CDS, "start": fields.positions(6), "end": fields.positions(7)})
        records.append(pd.DataFrame({"owner": owners[line], "kind": EXON, "start": starts, "end": ends}))
        records.append(coding[coding["start"] < coding["end"]])
        names = pc.ascii_trim_whitespace(fields[3])
        transcripts.append(pa.table({"chrom": fields[0], "strand": fields[5], "transcript": names}))
        count += len(fields)
    table = pa.concat_tables(transcripts).combine_chunks().to_pandas()
    # A line is a whole transcript, so a repeated name marks another transcript, never more of the same one.
    repeat = table.groupby(["chrom", "transcript"]).cumcount()
    table["transcript"] = table["transcript"].where(repeat == 0, table["transcript"] + "_dup" + repeat.astype(str))
    return table.assign(gene="", name="", type="", canonical=0), pd.concat(records)
