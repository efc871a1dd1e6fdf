"""m6a-variants: the sites that each variant creates, destroys or changes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from m6aflow.arrays import cut_points, keyed, offsets_of, owners_of
from m6aflow.errors import InputError, log, report_count
from m6aflow.formats.tables import BATCH_ROWS, table_writer
from m6aflow.formats.vcf import read_vcf
from m6aflow.learning.model import Model
from m6aflow.steps.assembly import FEWEST
from m6aflow.steps.features import FeatureOptions, open_catalogue
from m6aflow.steps.predict import warn_of_other_mode
from m6aflow.steps.reference import Inputs, Reference, Selection, run_batches
from m6aflow.steps.scoring import DECIMALS, Reporting, Scoring
from m6aflow.transcripts.bases import N, encode, gather
from m6aflow.transcripts.edits import Edits, apply_edits, overlapping, segments
from m6aflow.transcripts.molecules import Molecules
from m6aflow.transcripts.motif import Motif
from m6aflow.transcripts.sites import Sites

BATCH_BASES = 160_000_000
CHECKED_AT_ONCE = 2000
SITE = ["#chrom", "start", "end", "name", "score", "strand", "gene", "class", "transcript", "region"]
CHANGE = ["effect", "ref_fivemer", "alt_fivemer", "ref_probability", "alt_probability", "difference"]


@dataclass(frozen=True)
class Comparison:
    window: int = 100  # bases along the RNA, on each side of a variant
    min_change: float = 0.0
    threads: int = 1


def variants(
    vcf: Path, inputs: Inputs, model: Path | None, selection: Selection, comparison: Comparison, output: Path | None
) -> None:
    table = compare(
        vcf, Reference.open(inputs), Model.read(model) if model else Model.built_in(True), selection, comparison
    )
    with table_writer(output) as writer:
        for first in range(0, max(len(table), 1), BATCH_ROWS):
            writer.write(writer.prepare(table.slice(first, BATCH_ROWS)))


def compare(vcf: Path, reference: Reference, model: Model, selection: Selection, comparison: Comparison) -> pa.Table:
    mode, rows = reference.mode(selection.mode, model.modes[0]), reference.select(selection)
    warn_of_other_mode(model, mode)
    alleles = read_vcf(vcf)
    alleles["sequence"] = reference.names.reconcile(alleles["chrom"], vcf, "Alleles")
    alleles = alleles[alleles["sequence"] >= 0].sort_values(["sequence", "start"], kind="stable", ignore_index=True)
    ref, alt = ((encode(alleles[x].str.cat().encode()), alleles[x].str.len().to_numpy()) for x in ("ref", "alt"))
    edits, agrees = Edits.trimmed(alleles["start"].to_numpy(), *ref, *alt), _check_ref(vcf, reference, alleles, *ref)
    rows, allele = _pairs(reference, rows, mode, alleles["sequence"].to_numpy(), edits, np.flatnonzero(agrees))

    with open_catalogue(FeatureOptions(), reference, comparison.threads) as catalogue:
        if needy := [name for name in model.features if name not in catalogue.family_of]:
            raise InputError(f"the model reads tracks, such as {needy[0]}, which cannot follow a variant")
        scoring = Scoring(model, catalogue, Reporting())

        def work(batch: np.ndarray) -> pd.DataFrame:
            changes = _changes(reference, rows[batch], edits.take(allele[batch]), mode, scoring, comparison.window)
            size = changes["difference"].abs()
            changes = changes[(changes["effect"] != "changed") | ((size > 0) & (size >= comparison.min_change))]
            return changes.assign(allele=allele[batch][changes["pair"]])

        # Introns are only copied, where features walk the exons and each copy needs its gene model.
        cuts = cut_points(reference.sizes(rows, mode) + 8 * reference.sizes(rows, "mature") + 20_000, BATCH_BASES)
        found = list(run_batches(work, np.split(np.arange(len(rows)), cuts[1:-1]), comparison.threads))
    table = pd.concat([*found, _mismatches(reference, alleles[~agrees])], ignore_index=True)
    log.info(f"{len(np.unique(allele)):,} of {len(alleles):,} alleles lie in the scanned RNA")
    return _finished(table, alleles)


def _check_ref(
    vcf: Path, reference: Reference, alleles: pd.DataFrame, ref: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Whether each REF is what the genome has. Refuses a file where most are not."""
    sequences, starts = alleles["sequence"].to_numpy(), alleles["start"].to_numpy()
    blocks = (slice(first, first + CHECKED_AT_ONCE) for first in range(0, len(sizes) + 1, CHECKED_AT_ONCE))
    actual = np.concatenate([reference.genome.fetch(sequences[x], starts[x], starts[x] + sizes[x]) for x in blocks])
    agrees, known = (np.bincount(owners_of(sizes), fault, len(sizes)) == 0 for fault in (actual != ref, actual == N))
    if known.sum() >= FEWEST and agrees[known].mean() < 0.5:
        share = f"only {agrees[known].mean():.0%} of the REF alleles agree with {reference.genome.path}"
        raise InputError(f"{vcf}: {share}; it seems to be from another assembly")
    report_count((~agrees).sum(), "Alleles not scored, and listed as ref_mismatch, as REF disagrees with the genome")
    return agrees


def _pairs(
    reference: Reference, rows: np.ndarray, mode: str, sequences: np.ndarray, edits: Edits, usable: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each transcript with each allele that lies in its molecule."""
    starts, ends = keyed(sequences, edits.start), keyed(sequences, edits.end)
    usable = usable[np.argsort(starts[usable], kind="stable")]
    low, high = (keyed(reference.sequences[rows], reference.annotation[edge][rows]) for edge in ("start", "end"))
    transcript, found = overlapping(starts[usable], ends[usable], low, high)
    rows, allele = rows[transcript], usable[found]
    segment = segments(reference.annotation, rows, edits.take(allele))
    report_count(len(np.unique(allele[segment < 0])), "Alleles skipped in a transcript as they cross an exon's edge")
    keep = (segment >= 0) & ((segment % 2 == 1) | (mode != "mature"))
    return rows[keep], allele[keep]


def _changes(
    reference: Reference, rows: np.ndarray, edits: Edits, mode: str, scoring: Scoring, window: int
) -> pd.DataFrame:
    """A row for each site near each edit, before or after it; `pair` is the edit's index."""
    distinct, which = np.unique(rows, return_inverse=True)
    original = reference.transcribe(distinct, mode)
    edited, start = apply_edits(original, which, edits, spliced=mode == "mature")
    removed, pairs = edits.end - edits.start, np.arange(len(rows))

    def scored(molecules: Molecules, molecule: np.ndarray, size: np.ndarray) -> pd.DataFrame:
        pair, at = _near(molecules, molecule, start - window, start + size + window, scoring.model.motif)
        at, site = np.unique(at, return_inverse=True)
        sites = Sites(molecules, at, scoring.model.motif)
        table = sites.table().append_column("probability", scoring.of_sites(sites)["probability"])
        table = table.take(site).to_pandas().assign(pair=pair)
        return table[sites.intronic[site]] if mode == "intron" else table

    before, after = scored(original, which, removed), scored(edited, pairs, edits.size)
    # Sites past the edit have moved; inserted ones have no place in the genome, and take the edit's.
    own = edits.take(after["pair"].to_numpy())
    into = after["start"].to_numpy() - own.start
    inserted = (into >= own.end - own.start) & (into < own.size)
    place = np.select([into >= own.size, inserted], [own.end + into - own.size, own.start - 1], own.start + into)
    after = after.assign(start=place, end=place + 1, inserted=inserted)
    both = before.assign(inserted=False).merge(after, "outer", ["pair", "start", "inserted"], suffixes=("", "_alt"))
    for name in SITE:
        both[name] = both[name].fillna(both.get(f"{name}_alt", both[name]))
    ref, alt = both["probability"], both["probability_alt"]
    return both[["pair", *SITE]].assign(
        effect=np.select([ref.isna(), alt.isna()], ["created", "destroyed"], "changed"),
        ref_fivemer=both["fivemer"],
        alt_fivemer=both["fivemer_alt"],
        ref_probability=ref.fillna(0),
        alt_probability=alt.fillna(0),
        difference=(alt.fillna(0) - ref.fillna(0)).round(DECIMALS),
    )


def _near(
    molecules: Molecules, molecule: np.ndarray, low: np.ndarray, high: np.ndarray, motif: Motif
) -> tuple[np.ndarray, np.ndarray]:
    """The motif's sites in [low, high) of each listed molecule: which range, and where in the batch."""
    first, last = molecules.offsets[molecule], molecules.offsets[molecule + 1]
    starts = np.maximum(first + low - motif.centre, first)
    ends = np.minimum(first + high + len(motif.letters) - 1 - motif.centre, last)
    bounds = offsets_of(ends - starts)
    found = motif.find(gather(molecules.bases, starts, ends), bounds)
    index = np.searchsorted(bounds, found, "right") - 1
    return index, found - bounds[index] + starts[index]


def _mismatches(reference: Reference, alleles: pd.DataFrame) -> pd.DataFrame:
    chrom = pd.array(reference.genome.names, "str").take(alleles["sequence"].to_numpy())
    start = alleles["start"].to_numpy().clip(0)
    return pd.DataFrame(
        {"#chrom": chrom, "start": start, "end": start + 1, "effect": "ref_mismatch", "allele": alleles.index}
    )


def _finished(table: pd.DataFrame, alleles: pd.DataFrame) -> pa.Table:
    table = table.sort_values(["#chrom", "start", "allele", "transcript"], kind="stable", ignore_index=True)
    own = alleles.iloc[table["allele"]].reset_index(drop=True)
    table["variant"] = own["chrom"] + ":" + (own["start"] + 1).astype(str) + ":" + own["ref"] + ">" + own["alt"]
    table = table.assign(id=own["id"], score=(1000 * table["difference"].abs()).round().fillna(0))
    table = table[[*SITE, "variant", "id", *CHANGE]].astype(dict.fromkeys(["start", "end", "score"], np.int64))
    words = table.columns.difference(table.select_dtypes("number").columns)
    return pa.Table.from_pandas(
        table.astype(dict.fromkeys(words, "str")).fillna(dict.fromkeys(words, ".")), preserve_index=False
    )
