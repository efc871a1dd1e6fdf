"""Called sites as BED9, coloured by confidence."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.report.rows import Rows

COLOURS = ["170,178,189", "240,180,60", "226,110,40", "165,25,60"]  # of the tiers, as in web/style.css
LONGEST_NAME = 200
LONGEST_DESCRIPTION = 60


def settings(title: str) -> dict[str, str]:
    description = f"m6A sites: {title}" if title else "m6A sites predicted by m6aflow"
    return {"name": "m6A", "description": description[:LONGEST_DESCRIPTION], "visibility": "pack", "itemRgb": "On"}


def features(rows: Rows) -> pa.Table:
    """Named gene:probability, as BED's score is too coarse for intronic sites."""
    chosen = np.flatnonzero(rows.called & rows.counted)
    chrom, name, score, strand = rows.table.select(["#chrom", "name", "score", "strand"]).take(chosen).columns
    start, probability = rows.start[chosen], rows.probability[chosen]
    # Browsers split a BED line at any space, and show names in web pages.
    name = pc.replace_substring_regex(pc.utf8_slice_codeunits(name, 0, LONGEST_NAME), r"[^\w.()+-]|^[+-]", "_")
    return pa.table(
        {
            "chrom": chrom,
            "start": start,
            "end": start + 1,
            "name": pc.binary_join_element_wise(name, pc.cast(pa.array(probability), pa.string()), ":"),
            "score": score,
            "strand": strand,
            "thick_start": start,
            "thick_end": start + 1,
            "colour": pa.array(COLOURS).take(rows.tier[chosen]),
        }
    )
