"""From the exon and CDS records of any annotation dialect to transcripts, genes and classes."""

import numpy as np
import pandas as pd

from m6aflow.arrays import GROUP_STRIDE, keyed, merge, opens_cluster, owners_of
from m6aflow.errors import log, report_count
from m6aflow.transcripts.annotation import Annotation

# What a record is. A SPAN is a transcript's own row; a PIECE, such as a UTR, stands in for missing exon rows.
EXON, CDS, PIECE, SPAN = range(4)

LONGEST_INTRON = 2_500_000  # twice the longest in mammals: past it, one ID names two loci
TRANS_SPLICING_REACH = 100_000
SHORTEST_LNCRNA = 201
MRNA_TYPES = {"protein_coding", "mrna"}
LNCRNA_TYPES = {
    *("lncrna", "lnc_rna", "lincrna", "macro_lncrna", "bidirectional_promoter_lncrna", "non_coding"),
    *("antisense", "antisense_rna", "sense_intronic", "sense_overlapping", "processed_transcript"),
    "3prime_overlapping_ncrna",
}


def build_annotation(transcripts: pd.DataFrame, records: pd.DataFrame) -> Annotation:
    """`transcripts` has a row for each ID on each strand of each sequence: chrom, strand, transcript, gene,
    name, type ("" where not stated) and canonical. `records` has owner (such a row), kind, start and end.
    """
    usable = _usable(transcripts, records)
    annotation = _join_exons(transcripts, records[usable[records["owner"].to_numpy()]])
    return _classify(_gather_genes(_name_genes(annotation)))


def _usable(transcripts: pd.DataFrame, records: pd.DataFrame) -> np.ndarray:
    stranded = transcripts["strand"].isin(["+", "-"]).to_numpy()
    spliced_in_trans = np.zeros(len(transcripts), bool)
    if (repeated := transcripts.duplicated(["chrom", "transcript"], keep=False).to_numpy()).any():
        mine = records[repeated[records["owner"].to_numpy()]]
        extents = mine.assign(declared=mine["kind"] == SPAN).groupby("owner")
        halves = extents.agg({"start": "min", "end": "max", "declared": "any"}).join(transcripts)
        both = halves.groupby(["chrom", "transcript"])
        near = both["start"].transform("max") - both["end"].transform("min") < TRANS_SPLICING_REACH
        unstranded = both["strand"].transform("nunique") > 2
        spliced_in_trans[halves.index[(near & ~both["declared"].transform("all")) | unstranded]] = True
    count = len(transcripts[spliced_in_trans].drop_duplicates(["chrom", "transcript"]))
    report_count(count, "Transcripts skipped as trans-spliced")
    report_count(np.count_nonzero(~stranded & ~spliced_in_trans), "Transcripts skipped for want of a strand")
    return stranded & ~spliced_in_trans


def _join_exons(transcripts: pd.DataFrame, records: pd.DataFrame) -> Annotation:
    owner, kind, start, end = (records[column].to_numpy() for column in ["owner", "kind", "start", "end"])
    start, end = keyed(owner, start), keyed(owner, end)
    has_exons = np.bincount(owner[kind == EXON], minlength=len(transcripts)) > 0
    exonic = np.where(has_exons[owner], kind == EXON, kind != SPAN)
    starts, ends, _ = merge(start[exonic], end[exonic])

    # One ID can stand at several loci: another begins far away, or where another transcript row does.
    opens = opens_cluster(starts, ends, LONGEST_INTRON) | np.isin(starts, start[kind == SPAN])
    first = np.flatnonzero(opens)
    low, high = starts[first], np.maximum.reduceat(ends, first)
    cds_start, cds_end = high.copy(), low.copy()
    coding = np.maximum(np.searchsorted(low, start[kind == CDS], "right") - 1, 0)
    inside = (start[kind == CDS] < high[coding]) & (end[kind == CDS] > low[coding])
    np.minimum.at(cds_start, coding[inside], start[kind == CDS][inside])
    np.maximum.at(cds_end, coding[inside], end[kind == CDS][inside])

    table = transcripts.iloc[low // GROUP_STRIDE].reset_index(drop=True)
    table = table.assign(
        minus=table["strand"] == "-",
        start=low % GROUP_STRIDE,
        end=high % GROUP_STRIDE,
        length=np.add.reduceat(ends - starts, first),
        exon_count=np.diff(first, append=len(starts)),
        cds_start=np.where(cds_start < cds_end, cds_start % GROUP_STRIDE, 0),
        cds_end=np.where(cds_start < cds_end, cds_end % GROUP_STRIDE, 0),
    )
    return Annotation(table.drop(columns="strand"), starts % GROUP_STRIDE, ends % GROUP_STRIDE)


def _name_genes(annotation: Annotation) -> Annotation:
    """Transcripts without a gene ID of their own share a gene when their exons overlap on one strand."""
    table = annotation.transcripts
    self_named = table["gene"] == table["transcript"].str.replace(r"_dup\d+$", "", regex=True)
    orphans = np.flatnonzero((table["gene"] == "") | self_named.all())
    if len(orphans):
        loose = annotation.take(orphans)
        owner = owners_of(loose["exon_count"])
        strand = loose.transcripts.groupby(["chrom", "minus"]).ngroup().to_numpy()[owner]
        *_, block = merge(keyed(strand, loose.exon_starts), keyed(strand, loose.exon_ends), gap=0)
        genes = _connected(owner, block)
        by_name = loose.transcripts["transcript"].sort_values()
        table.loc[orphans, "gene"] = by_name.groupby(genes[by_name.index]).transform("first").sort_index().array
        count = len(np.unique(genes))
        log.info(f"No gene IDs for {len(orphans):,} transcripts: overlapping exons join them into {count:,} genes")
    return annotation


def _connected(transcripts: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """A label for each transcript, shared by those that blocks link, directly or not."""
    from scipy.sparse import coo_array, csgraph

    count = transcripts.max() + 1
    size = count + blocks.max() + 1
    links = coo_array((np.ones(len(blocks), bool), (transcripts, count + blocks)), shape=(size, size))
    return csgraph.connected_components(links, directed=False)[1][:count]


def _gather_genes(annotation: Annotation) -> Annotation:
    """Number the loci in genome order, and put the isoforms of each together."""
    table = annotation.transcripts
    gene = table.groupby(["chrom", "gene", "minus"]).ngroup().to_numpy()
    starts, _, locus = merge(keyed(gene, annotation["start"]), keyed(gene, annotation["end"]), gap=0)
    ordered = table.assign(locus=locus, locus_start=starts[locus] % GROUP_STRIDE)
    ordered = ordered.sort_values(["chrom", "locus_start", "locus", "transcript", "start"])
    gathered = annotation.take(ordered.index.to_numpy())
    gathered.transcripts["locus"] = pd.factorize(ordered["locus"])[0]
    return gathered


def _classify(annotation: Annotation) -> Annotation:
    table, locus = annotation.transcripts, annotation["locus"]
    types, coding = table.pop("type").str.lower(), annotation["cds_start"] < annotation["cds_end"]

    def in_gene(holds: pd.Series | np.ndarray) -> np.ndarray:
        return (np.bincount(locus, holds) > 0)[locus]

    typed = in_gene(types != "")
    mrna = np.where(typed, in_gene(types.isin(MRNA_TYPES)), in_gene(coding))
    lncrna = np.where(typed, in_gene(types.isin(LNCRNA_TYPES)), in_gene(table["length"] >= SHORTEST_LNCRNA))
    unknown = ~typed & ~coding.any()
    classes = pd.array(["unknown", "mRNA", "lncRNA", "other"], "str")
    table["class"] = classes.take(np.select([unknown, mrna, lncrna], [0, 1, 2], 3))
    table["name"] = table["name"].where(table["name"] != "", table["gene"])
    report_count(len(np.unique(locus[unknown])), "Genes of unknown class, with no type and no CDS rows in the file")
    report_count(len(np.unique(locus[~typed & ~unknown])), "Genes without a type, classed by CDS and length")
    return annotation
