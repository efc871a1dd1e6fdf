"""Where a site lies among the exons and the coding region of its transcript."""

import numpy as np

from m6aflow.features.family import Columns, Family
from m6aflow.transcripts.bases import A
from m6aflow.transcripts.sites import REGIONS, Sites

FAR = 2000


def _exons(sites: Sites) -> Columns:
    molecules, exon, at, exonic = sites.molecules, sites.exon, sites.at, ~sites.intronic
    start, end = molecules.exon_starts[exon], molecules.exon_ends[exon]
    first = exon == molecules.exon_offsets[sites.molecule]
    last = exon == molecules.exon_offsets[sites.molecule + 1] - 1
    next_start = np.append(molecules.exon_starts, 0)[exon + 1]
    near_start = sites.unspliced_position < 100
    return {
        "TSS": near_start,
        "TSS_A": near_start & (molecules.bases[molecules.offsets[sites.molecule]] == A),
        "internal_exon": exonic & ~first & ~last,
        "long_exon": exonic & (end - start > 400),
        "last_exon": last,
        "last_exon_400bp": last & (end - start >= 400) & (at - start < 400),
        "intron": sites.intronic,
        "pos_exons": exonic * (at - start + 1) / (end - start),
        "dist_sj_5_p2000": np.minimum(np.select([~exonic, first], [at - end, FAR], at - start), FAR),
        "dist_sj_3_p2000": np.minimum(np.select([~exonic, last], [next_start - at - 1, FAR], end - at - 1), FAR),
        "exon_num": molecules["exon_count"][sites.molecule],
        "length_tx_exon": molecules["length"][sites.molecule],
        "length_tx_full": (molecules["end"] - molecules["start"])[sites.molecule],
    }


def _near_codon(sites: Sites, first: np.ndarray) -> np.ndarray:
    """Within 100 genomic bases of the codon that starts at `first` in each spliced molecule."""
    spliced = sites.molecules.spliced
    starts, ends = spliced.offsets[:-1], spliced.offsets[1:]
    edges = (Sites(spliced, np.clip(starts + base, starts, ends - 1), sites.motif) for base in (first, first + 2))
    low, high = (edge.unspliced_position[sites.molecule] for edge in edges)
    return (low - 100 <= sites.unspliced_position) & (sites.unspliced_position <= high + 100)


def _coding(sites: Sites) -> Columns:
    spliced, exonic = sites.spliced, ~sites.intronic
    start, end = (bound[sites.molecule] for bound in sites.molecules.cds)
    coding, position = start < end, spliced.position
    origin = spliced.at - position
    exon_start = spliced.molecules.exon_starts[sites.exon] - origin
    exon_end = spliced.molecules.exon_ends[sites.exon] - origin
    length = sites.molecules["length"][sites.molecule]
    holds_stop = exonic & coding & (exon_start < end) & (end <= exon_end)
    in_first_400 = (
        (exon_end == length) & (exon_end - exon_start >= 400) & (np.maximum(position, end - 1) < exon_start + 400)
    )
    columns = {
        "Start_codons": coding & _near_codon(sites, sites.molecules.cds[0]),
        "Stop_codons": coding & _near_codon(sites, sites.molecules.cds[1] - 3),
        "exon_stop": holds_stop,
        "last_exon_sc400": holds_stop & in_first_400,
    }
    parts = {"UTR5": ("5UTR", 0, start), "cds": ("CDS", start, end), "UTR3": ("3UTR", end, length)}
    for name, (region, low, high) in parts.items():
        inside = sites.region == REGIONS.index(region)
        columns[name] = inside
        columns[f"pos_{name}"] = inside * (position - low + 1) / np.maximum(high - low, 1)
        columns[f"length_{name}"] = inside * (high - low)
    return columns


PARTS = {"UTR5": "5′ UTR", "cds": "coding region", "UTR3": "3′ UTR"}
FAMILIES = [
    Family(
        "exons",
        {
            "TSS": "within 100 nt of the transcription start",
            "TSS_A": "within 100 nt of a transcription start at an A",
            "internal_exon": "in an internal exon",
            "long_exon": "in an exon over 400 nt",
            "last_exon": "in the last exon",
            "last_exon_400bp": "in the first 400 nt of a long last exon",
            "intron": "in an intron",
            "pos_exons": "relative position in the exon",
            "dist_sj_5_p2000": "distance to the upstream splice site, up to 2,000 nt",
            "dist_sj_3_p2000": "distance to the downstream splice site, up to 2,000 nt",
            "exon_num": "exons in the transcript",
            "length_tx_exon": "spliced length of the transcript",
            "length_tx_full": "unspliced length of the transcript",
        },
        _exons,
        needs_annotation=True,
    ),
    Family(
        "coding",
        {
            "Start_codons": "within 100 genomic bases of the start codon",
            "Stop_codons": "within 100 genomic bases of the stop codon",
            "exon_stop": "in the exon with the stop codon",
            "last_exon_sc400": "with the stop codon in the first 400 nt of a long last exon",
            **{name: f"in the {part}" for name, part in PARTS.items()},
            **{f"pos_{name}": f"relative position in the {part}" for name, part in PARTS.items()},
            **{f"length_{name}": f"length of the {part} that holds the site" for name, part in PARTS.items()},
        },
        _coding,
        needs_annotation=True,
    ),
]
