"""The default recipe's features, against plain Python on strings."""

import re

import numpy as np
import pytest
from Bio.Seq import translate
from hypothesis import given
from hypothesis import strategies as st

from m6aflow.features import likely_junctions as hmm
from m6aflow.features.catalogue import Catalogue
from m6aflow.features.context import FAMILIES
from m6aflow.features.flanks import FLANKS, SPAN, WIDE_FLANKS
from m6aflow.features.transcript import TRANSCRIPT
from m6aflow.features.words import UNIT, property_of, words_of
from m6aflow.formats.genome import Genome
from m6aflow.steps.reference import Inputs, Reference, Selection
from m6aflow.transcripts.bases import encode
from m6aflow.transcripts.motif import DRACH

import toy

NAMES = [name for family in FAMILIES for name in family.meanings]
PARTS = ["A", "C", "G", "T", "N", "ATG", "TAA", "GGACT", "TAACA", "AATAAA", "GGTAAG"]
RNA = st.lists(st.sampled_from(PARTS), max_size=60).map("".join)
RECORDS = st.lists(st.tuples(RNA, RNA).map("GGACT".join), min_size=1, max_size=3)


def scan_records(records):
    reference = Reference.of_records(Genome.spool("records", [(f"r{i}", text) for i, text in enumerate(records)]))
    return reference.scan(np.arange(len(records)), "fasta", DRACH)


def scan_genes(folder, sequences, genes, mode):
    reference = Reference.open(Inputs(**toy.write(folder, sequences, toy.gencode(genes))))
    return reference.scan(reference.select(Selection()), mode, DRACH)


def features(sites):
    """A dictionary for each site."""
    return [dict(zip(NAMES, column, strict=True)) for column in Catalogue().compute(NAMES, sites).T]


def word_at(text, at):
    return int(f"NN{text}NNN"[at : at + 6].translate(str.maketrans("ACGTN", "01234")), 5)


def strength(fivemer):
    if not re.fullmatch("[AGT][AG]AC[ACT]", fivemer):
        return 0
    first, second, last = {"G": 1, "A": 0.5, "T": 0.45}, {"G": 1, "A": 0.45}, {"T": 1, "A": 0.4, "C": 0.3}
    return round(UNIT * first[fivemer[0]] * second[fivemer[1]] * last[fivemer[4]]) / UNIT


def window_mean(name, text, at):
    name = {"motif_strength": "motif_within_0"}.get(name, name)
    what, side, single, width = re.fullmatch(r"(\w+?)_(up|down|within)_(at_)?(\d+)", name).groups()
    width = int(width)
    offsets = {"up": range(-2 - width, -2), "down": range(3, 3 + width), "within": range(-width, width + 1)}[side]
    offsets = [width if side == "down" else -width] if single else offsets
    places = [at + offset for offset in offsets if 0 <= at + offset < len(text)]
    if what == "motif":
        total = sum(strength(f"NN{text}"[i : i + 5]) for i in places)
    elif what.isupper():
        total = sum(text.startswith(what.replace("U", "T"), i) for i in places)
    else:
        total = sum(property_of(what)[word_at(text, i)] for i in places) / UNIT
    return total / max(sum(text[i] != "N" for i in places), 1)


def assert_windows(records, every=1):
    sites = scan_records(records)
    for name, values in {**FLANKS.compute(sites), **WIDE_FLANKS.compute(sites)}.items():
        pairs = zip(sites.molecule[::every], sites.position[::every], strict=True)
        assert values[::every] == pytest.approx([window_mean(name, records[i], at) for i, at in pairs], abs=1e-6), name


@given(RECORDS)
def test_windows_are_means_over_the_known_bases_of_the_sites_own_molecule(records):
    assert_windows(records, every=3)


def test_windows_hold_along_a_molecule_that_takes_several_passes():
    assert_windows(["".join(np.random.default_rng(0).choice(list("ACGT"), 3 * SPAN))], every=30)


@given(RECORDS)
def test_reading_frame_and_signals_agree_with_regular_expressions(records):
    sites = scan_records(records)
    columns = TRANSCRIPT.compute(sites)
    for site, (i, at) in enumerate(zip(sites.molecule, sites.position, strict=True)):
        text, found = records[i], {name: values[site] for name, values in columns.items()}
        frames = [match.span(1) for match in re.finditer("(?=(ATG(?:(?!TAA|TAG|TGA)[ACGT]{3})*))", text)]
        start, stop = min(frames, key=lambda span: (span[0] - span[1], span[0] % 3, span[0]), default=(0, 0))
        assert (found["past_start"], found["past_stop"]) == (at - start, at - stop)
        protein = translate(text[start:stop])
        assert found["orf_LIVF"] == pytest.approx(sum(map(protein.count, "LIVF")) / max(len(protein), 1))
        assert found["trailer_U"] == pytest.approx(text[stop:].count("T") / max(len(text[stop:].replace("N", "")), 1))
        signals = [match.start() + 2 for match in re.finditer("(?=A[AT]TAAA)", text)]
        assert found["to_polyA"] == min((x - at for x in signals if x > at), default=3000)
        assert found["from_polyA"] == min((at - x for x in signals if x < at), default=3000)


def test_a_gene_worked_out_on_paper(tmp_path):
    bases = ["C"] * 2000
    for at in (150, 500, 800, 1100, 1400):
        bases[at - 2 : at + 3] = "GGACT"
    exons = [(100, 200), (400, 700), (1300, 1900)]
    for start, end in [(200, 400), (700, 1300), (900, 1300)]:
        bases[start : start + 2], bases[end - 2 : end] = "GT", "AG"
    isoforms = [toy.Transcript("long", exons), toy.Transcript("short", [(100, 200), (400, 900)])]
    sites = scan_genes(tmp_path, {"chr1": "".join(bases)}, [toy.Gene("G", "chr1", "+", isoforms)], "full")
    found = dict(zip(sites.genome_position, features(sites), strict=True))
    expected = {
        150: {"from_junction": 5000, "to_junction": 50, "previous_intron_length": 0, "junctions_within_300": 1},
        500: {"exon_length": 300, "from_junction": 100, "to_junction": 200, "junctions_within_300": 2}
        | {"previous_intron_length": 200, "next_intron_length": 600, "next_exon_length": 600}
        | {"unspliced_position": 400, "from_5_end": 200, "past_last_junction": -200, "in_intron": 0}
        | {"open_upstream": 20 / 170, "open_downstream": 70 / 170, "open_share": 70 / (20 + 70 + 70)},
        800: {"isoform_exon_length": 500, "isoform_exon_depth": 401, "nearest_exon_edge": 100, "has_isoforms": 1},
        1100: {"isoform_exon_length": 0, "nearest_exon_edge": 200, "intron_length": 600, "exon_length": 0},
        1400: {"to_junction": 5000, "exons_upstream": 2, "exons_downstream": 0, "to_3_end": 500},
    }
    for at, values in expected.items():
        assert {name: found[at][name] for name in values} == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_an_exonic_site_has_the_same_features_in_every_mode_and_with_any_isoforms(tmp_path, seed):
    sequences, genes = toy.make(seed)

    def by_place(folder, mode):
        sites = scan_genes(tmp_path / folder, sequences, genes, mode)
        return dict(zip(zip(sites.molecule, sites.genome_position, strict=True), features(sites), strict=True))

    mature, full = by_place("mature", "mature"), by_place("full", "full")
    shared = mature.keys() & full.keys()
    assert len(shared) > 0.8 * len(mature)
    assert all(mature[place] == full[place] for place in shared)
    for gene in genes:
        del gene.transcripts[1:]
    assert by_place("alone", "mature") == mature


@pytest.mark.parametrize("seed", range(5))
def test_features_depend_on_neither_strand_nor_the_other_sites(tmp_path, seed):
    sites = scan_genes(tmp_path / "a", *toy.make(seed), "full")
    together = features(sites)
    mirrored = features(scan_genes(tmp_path / "b", *toy.mirror(*toy.make(seed)), "full"))
    assert sorted(tuple(site.values()) for site in mirrored) == sorted(tuple(site.values()) for site in together)
    for site in range(0, len(sites), 11):
        assert features(sites.take(slice(site, site + 1))) == [together[site]]


def test_junction_chances_are_the_sum_over_every_path():
    text, long = "CTCAAGGTGATC", hmm.STAGES
    words = [word_at(text, i) for i in range(len(text))]

    def odds(name, at):
        return np.exp(property_of(name)[words[at]] / UNIT) if 0 <= at < len(text) else 0

    def moves(state, at):
        """(next state, weight, whether an exon starts here)."""
        junction, stay = odds("exon_end", at - 4) * odds("exon_start", at + 2), odds("long", at) ** 0.15
        if state == long:
            return [(long, (1 - hmm.LEAVE_LONG) * stay, 0), (0, hmm.LEAVE_LONG * junction, 1)]
        if state < long - 1:
            return [(state, 1 - hmm.ADVANCE, 0), (state + 1, hmm.ADVANCE, 0)]
        leaving = [(long, hmm.ADVANCE * hmm.GO_LONG * stay, 0), (0, hmm.ADVANCE * (1 - hmm.GO_LONG) * junction, 1)]
        return [(state, 1 - hmm.ADVANCE, 0), *leaving]

    paths = [(state, 0.5 if state == long else 0.5 / long, []) for state in range(long + 1)]
    for at in range(len(text)):
        paths = [(to, weight * w, [*flags, flag]) for state, weight, flags in paths for to, w, flag in moves(state, at)]
    expected = np.average([path[2] for path in paths], axis=0, weights=[path[1] for path in paths])
    offsets = np.array([0, len(text)])
    found = hmm.junction_chances(words_of(encode(text.encode()), offsets), offsets) / hmm.PRECISION
    assert found == pytest.approx(expected, abs=2e-5)
    assert found.argmax() == text.index("AGGT") + 2
