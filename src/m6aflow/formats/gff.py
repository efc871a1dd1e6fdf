"""GTF and GFF3 rows, reduced to what `build_annotation` takes."""

from collections.abc import Iterable
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from m6aflow.errors import report_count
from m6aflow.formats.attributes import attribute
from m6aflow.formats.text import Fields
from m6aflow.transcripts.genes import CDS, EXON, PIECE, SPAN

KINDS = {
    **dict.fromkeys(["exon", "noncoding_exon", "pseudogenic_exon"], EXON),
    **dict.fromkeys(["cds", "stop_codon"], CDS),
    **dict.fromkeys(["utr", "5utr", "3utr", "five_prime_utr", "three_prime_utr", "start_codon"], PIECE),
}
# Each fact, and the attributes that may state it, best first.
FACTS = {
    "gene": ["gene_id", "geneID"],
    "name": ["gene_name", "gene", "gene_symbol", "ref_gene_name"],
    "gene_type": ["gene_type", "gene_biotype"],
    "own_type": ["transcript_type", "transcript_biotype", "biotype"],
}
# Tags of the preferred transcript, worst first.
CANONICAL_TAGS = ["Ensembl_canonical|RefSeq Select", "MANE[ _]Select"]
# Feature types that say nothing of the kind of RNA; some programs call every transcript an mRNA.
VAGUE_FEATURES = ["gene", "transcript", "mrna", "primary_transcript", "ncrna", "ncrna_gene", *KINDS]
KEY = ["chrom", "strand", "id"]


def read_gff(blocks: Iterable[Fields]) -> tuple[pd.DataFrame, pd.DataFrame]:
    described, records, count, gff3 = [], [], 0, None
    for fields in blocks:
        fields.require(fields.widths >= 8, "expected an annotation: GTF or GFF3 with nine columns, or BED12")
        attributes = fields.optional(8, "")
        if gff3 is None:
            gff3 = bool(pc.any(pc.match_substring_regex(attributes, r"(^|;) *(ID|Parent)=")).as_py())
        block, block_records = _read_block(fields, attributes, gff3)
        described.append(block)
        records.append(block_records.assign(owner=block_records["owner"] + count))
        count += len(block)
    rows, table = pa.concat_tables(described).combine_chunks().to_pandas(), pd.concat(records)
    return _resolve(rows, table, bool(gff3))


def _read_block(fields: Fields, attributes: pa.Array, gff3: bool) -> tuple[pa.Table, pd.DataFrame]:
    """The facts of each run of rows about one feature, and the rows as records that point to their run."""
    starts, ends = fields.positions(3) - 1, fields.positions(4)
    feature = pc.ascii_lower(fields[2])
    kind = np.array([*KINDS.values(), SPAN])[pc.index_in(feature, pa.array(list(KINDS))).fill_null(-1)]
    part = kind != SPAN
    fields.require(~part | ((starts >= 0) & (starts < ends)), "the start lies after the end, or before 1")
    line = np.arange(len(fields))
    if gff3:
        parents = attribute(attributes, ["Parent"])
        lists = pc.split_pattern(pc.if_else(part, parents, attribute(attributes, ["ID"])), ",")
        line, ids = pc.list_parent_indices(lists).to_numpy(), lists.values
    else:
        ids = attribute(attributes, ["transcript_id"])
        ids = pc.if_else(pc.equal(feature, "gene"), "", ids)
    key = [fields[0].take(line), fields[6].take(line), ids]

    # The parts of a transcript repeat its attributes, so those are read once for each run.
    opens = np.ones(len(line), bool)
    opens[1:] = ~part[line[1:]] | np.logical_or.reduce([np.asarray(pc.not_equal(x[1:], x[:-1])) for x in key])
    first = line[opens]
    text = attributes.take(first)
    tags = [np.asarray(pc.match_substring_regex(text, pattern)) for pattern in CANONICAL_TAGS]
    runs = {
        **{name: column.filter(opens) for name, column in zip(KEY, key, strict=True)},
        **{fact: attribute(text, keys) for fact, keys in FACTS.items()},
        "canonical": np.select(tags[::-1], range(len(tags), 0, -1), 0),
        "feature": feature.take(first),
        "part": part[first],
    }
    if gff3:
        runs |= {"parent": parents.take(first), "label": attribute(text, ["Name"])}
        runs |= {"transcript": attribute(text, ["transcript_id"])}
    records = {"owner": np.cumsum(opens) - 1, "kind": kind[line].astype(np.int8)}
    return pa.table(runs), pd.DataFrame({**records, "start": starts[line], "end": ends[line]})


def _resolve(runs: pd.DataFrame, records: pd.DataFrame, gff3: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row for each transcript, with what it and its gene's row say of it."""
    run_of_record, is_part = records["owner"].to_numpy(), records["kind"].to_numpy() != SPAN
    named = (runs["id"] != "").to_numpy()
    report_count(np.count_nonzero(is_part & ~named[run_of_record]), "Exon and CDS rows skipped for want of an ID")
    owner = runs.groupby(KEY, sort=False).ngroup().to_numpy()
    wanted = np.bincount(owner[run_of_record[is_part]], minlength=len(runs))[owner] > 0
    # A transcript's own row speaks for it if it has one.
    chosen = runs[wanted & named].assign(owner=owner[wanted & named]).sort_values("part", kind="stable")
    table = chosen.drop_duplicates("owner").reset_index(drop=True)
    number = np.full(len(runs), -1)
    number[table["owner"]] = table.index
    records = records.assign(owner=number[owner[run_of_record]])

    own_rows = runs[~runs["part"]]
    table = _with_gff3_genes(table, own_rows) if gff3 else _with_gtf_genes(table, own_rows)
    feature_type = table["feature"].where(~table["feature"].isin(VAGUE_FEATURES), "")
    table["type"] = _first_stated(table["gene_type"], table["own_type"], feature_type)
    columns = ["chrom", "strand", "transcript", "gene", "name", "type", "canonical"]
    return table[columns], records[records["owner"] >= 0]


def _with_gtf_genes(table: pd.DataFrame, own_rows: pd.DataFrame) -> pd.DataFrame:
    genes = _look_up(own_rows[own_rows["feature"] == "gene"], "gene", table["gene"])
    facts = {fact: _first_stated(table[fact], genes[fact]) for fact in ["name", "gene_type"]}
    return table.assign(transcript=table["id"], **facts)


def _with_gff3_genes(table: pd.DataFrame, own_rows: pd.DataFrame) -> pd.DataFrame:
    own = _look_up(own_rows, "id", table["id"])
    gene_ids = own["parent"].str.replace(",.*", "", regex=True)
    # A mature miRNA hangs under its precursor, and the exons of a pseudogene directly under their gene.
    gene_ids = _first_stated(_look_up(own_rows, "id", gene_ids)["parent"], gene_ids)
    gene_ids = _first_stated(gene_ids, table["id"].where(own["feature"].str.endswith("gene"), ""))
    genes = _look_up(own_rows, "id", gene_ids)
    own_id, gene_id = (ids.str.replace("^(gene|transcript|rna)[:-]", "", regex=True) for ids in (table["id"], gene_ids))
    texts = {
        "transcript": _first_stated(table["transcript"], own_id),
        "gene": _first_stated(genes["gene"], table["gene"], gene_id),
        "name": _first_stated(genes["name"], genes["label"], table["name"]),
    }
    return table.assign(
        gene_type=_first_stated(genes["gene_type"], genes["own_type"], table["gene_type"]),
        **{fact: _unescaped(text) for fact, text in texts.items()},
    )


def _look_up(rows: pd.DataFrame, key: str, wanted: pd.Series) -> pd.DataFrame:
    """The first row with each wanted key; empty text where there is none."""
    rows = rows[rows[key] != ""].drop_duplicates(key).drop(columns=["canonical", "part"])
    found = pc.index_in(pa.array(wanted), value_set=pa.array(rows[key])).fill_null(-1).to_numpy()
    return pd.DataFrame({name: rows[name].array.take(found, allow_fill=True) for name in rows}).fillna("")


def _first_stated(*choices: pd.Series) -> pd.Series:
    stated = choices[0]
    for choice in choices[1:]:
        stated = stated.where(stated != "", choice)
    return stated


def _unescaped(text: pd.Series) -> pd.Series:
    escaped = text.str.contains("%", regex=False)
    return text.where(~escaped, text[escaped].map(lambda value: " ".join(unquote(value).split())))
