"""The sequence, motif, exon and gene features, against cases worked out on paper and a plain-Python oracle."""

import random
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from m6aflow.features.catalogue import Catalogue
from m6aflow.steps.reference import Inputs, Reference
from m6aflow.transcripts.motif import DRACH

CATALOGUE = Catalogue()
NAMES = CATALOGUE.expand(["sequence", "motif_flags", "motif_clustering", "local_gc", "exons", "coding", "gene"])
MOTIF = re.compile("(?=[AGT][AG]AC[ACT])")
CHEMISTRY = {"A": (1, 1, 1), "C": (0, 1, 0), "G": (1, 0, 0), "T": (0, 0, 1), "N": (0, 0, 0)}


def open_gene(folder, sequence, isoforms, cds, strand="+"):
    """One gene, given as it lies on the plus strand; on the minus strand, its mirror image. `cds` is of the first."""
    rows = [(number, "exon", *exon) for number, exons in enumerate(isoforms) for exon in exons]
    pieces = [(max(start, cds[0]), min(end, cds[1])) for start, end in isoforms[0]] if cds else []
    rows += [(0, "CDS", start, end) for start, end in pieces if start < end]
    if strand == "-":
        sequence = sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))
        rows = [(number, kind, len(sequence) - end, len(sequence) - start) for number, kind, start, end in rows]
    genome, genes = folder / f"genome{strand}.fa", folder / f"genes{strand}.gtf"
    genome.write_text(f">c\n{sequence}\n")
    line = 'c\t.\t{1}\t{start}\t{3}\t.\t{strand}\t.\tgene_id "g"; transcript_id "t{0}";\n'
    genes.write_text("".join(line.format(*row, start=row[2] + 1, strand=strand) for row in rows))
    return Reference.open(Inputs(genome, genes))


def computed(reference, mode, transcripts=("t0",)):
    rows = np.flatnonzero(reference.annotation.transcripts["transcript"].isin(transcripts))
    sites = reference.scan(rows, mode, DRACH)
    return sites, dict(zip(NAMES, CATALOGUE.compute(NAMES, sites), strict=True))


def along_molecule(rna, i):
    window = ("N" * 10 + rna + "N" * 10)[i : i + 21]
    values = {}
    for k, base in enumerate(window):
        frequency = (base != "N") * window[: k + 1].count(base) / (k + 1)
        for name, value in zip(["ring", "amino", "weak", "frequency"], [*CHEMISTRY[base], frequency], strict=True):
            values[f"{name}_{'m' if k < 10 else 'p'}{abs(k - 10)}"] = value
    values |= {word: rna[i - 2 : i + 3] == word for word in CATALOGUE.expand(["motif_flags"])}
    gaps = [abs(match.start() + 2 - i) - 3 for match in MOTIF.finditer(rna)]  # bases between the site and a motif
    nearest = min([max(gap, 0) for gap in gaps if gap != -3] + [2000])
    return values | {
        "clust_DRACH_f1000": sum(gap < 1000 for gap in gaps),
        "clust_DRACH_f100": sum(gap < 100 for gap in gaps),
        "dist_DRACH_p2000": nearest,
        "dist_DRACH_p200": min(nearest, 200),
        "GC_cont_101bp": gc(rna[max(i - 50, 0) : i + 51]),
    }


def gc(letters):
    return (letters.count("G") + letters.count("C")) / max(len(letters) - letters.count("N"), 1)


def in_transcript(sequence, isoforms, cds, at):
    exons = isoforms[0]
    exonic = [base for start, end in exons for base in range(start, end)]
    start, end = exon = next((exon for exon in exons if exon[0] <= at < exon[1]), (0, 0))
    inside, last = start < end, exon == exons[-1]
    junctions = [edge for before, after in pairwise(exons) for edge in (before[1], after[0])]
    coding = [base for base in exonic if cds and cds[0] <= base < cds[1]]
    holds_stop = bool(coding) and start <= coding[-1] < end
    early = last and end - start >= 400 and at < start + 400
    skipped = any(a[1] - 1 <= start and end <= b[0] + 1 for other in isoforms for a, b in pairwise(other))
    gene = {base for other in isoforms for low, high in other for base in range(low, high)}
    values = {
        "TSS": at - exonic[0] < 100,
        "TSS_A": at - exonic[0] < 100 and sequence[exonic[0]] == "A",
        "internal_exon": exon in exons[1:-1],
        "long_exon": end - start > 400,
        "last_exon": last,
        "last_exon_400bp": early,
        "intron": not inside,
        "pos_exons": (at - start + 1) / (end - start) if inside else 0,
        "dist_sj_5_p2000": min([at - edge for edge in junctions if edge <= at] + [2000]),
        "dist_sj_3_p2000": min([edge - at - 1 for edge in junctions if edge > at] + [2000]),
        "exon_num": len(exons),
        "length_tx_exon": len(exonic),
        "length_tx_full": exonic[-1] - exonic[0] + 1,
        "Start_codons": bool(coding) and coding[0] - 100 <= at <= coding[2] + 100,
        "Stop_codons": bool(coding) and coding[-3] - 100 <= at <= coding[-1] + 100,
        "exon_stop": holds_stop,
        "last_exon_sc400": holds_stop and early and coding[-1] < start + 400,
        "alternative_exon": inside and skipped,
        "constitutive_exon": inside and not skipped,
        "length_gene_ex": len(gene),
        "length_gene_full": max(gene) - min(gene) + 1,
        "isoform_num": len(isoforms),
        "sncRNA": inside and not cds and len(exonic) <= 200,
        "lncRNA": inside and not cds and len(exonic) > 200,
        "GC_cont_genes": gc("".join(sequence[low:high] for low, high in exons)),
    }
    utr5, utr3 = (
        [base for base in exonic if cds and side(base)] for side in (lambda b: b < cds[0], lambda b: b >= cds[1])
    )
    for name, part in {"UTR5": utr5, "cds": coding, "UTR3": utr3}.items():
        held = at in part
        position = (part.index(at) + 1) / len(part) if held else 0
        values |= {name: held, f"pos_{name}": position, f"length_{name}": held * len(part)}
    return values


@st.composite
def genes(draw):
    chance = random.Random(draw(st.integers(0, 1 << 16)))
    sizes = st.sampled_from([1, 2, 30, 99, 200, 399, 400, 401, 700, 2300])
    edges = np.cumsum([draw(sizes) for _ in range(2 * draw(st.integers(1, 4)))]).tolist()
    exons = list(zip(edges[::2], edges[1::2], strict=True))
    # Every isoform shares an exon with the first; some skip others, or start earlier.
    isoforms = [exons]
    for _ in range(draw(st.integers(0, 2))):
        kept = sorted({chance.choice(exons), *chance.sample(exons, len(exons) // 2)})
        isoforms.append([(chance.choice([0, kept[0][0]]), kept[0][1]), *kept[1:]])
    letters = chance.choices("ACGTN", [25, draw(st.sampled_from([1, 25])), 25, 25, 1], k=edges[-1] + 20)
    exonic, cds = [base for start, end in exons for base in range(start, end)], None
    if len(exonic) > 20 and draw(st.booleans()):
        first = chance.randrange(len(exonic) - 9)
        last = chance.randrange(first + 6, len(exonic))
        for base, letter in zip(exonic[last - 2 : last + 1], "TAA", strict=True):
            letters[base] = letter
        cds = exonic[first], exonic[last] + 1
    return "".join(letters), isoforms, cds


@settings(max_examples=20)
@given(genes(), st.sampled_from(["mature", "full"]))
def test_every_feature_equals_the_oracle_on_both_strands(tmp_path_factory, gene, mode):
    (sequence, isoforms, cds), folder = gene, tmp_path_factory.mktemp("gene")
    stretches = isoforms[0] if mode == "mature" else [(isoforms[0][0][0], isoforms[0][-1][1])]
    bases = [base for start, end in stretches for base in range(start, end)]
    rna = "".join(sequence[base] for base in bases)
    places = [match.start() + 2 for match in MOTIF.finditer(rna)]
    (sites, plus), (_, minus) = (computed(open_gene(folder, *gene, strand), mode) for strand in "+-")
    assert sites.position.tolist() == places
    np.testing.assert_equal(minus, plus)
    for site, i in list(enumerate(places))[:: 1 + len(places) // 30]:
        expected = along_molecule(rna, i) | in_transcript(sequence, isoforms, cds, bases[i])
        assert {name: plus[name][site] for name in NAMES} == pytest.approx({k: float(v) for k, v in expected.items()})


@settings(max_examples=8)
@given(genes(), st.sampled_from(["mature", "full"]))
def test_a_site_has_the_same_features_in_any_batch(tmp_path_factory, gene, mode):
    reference = open_gene(tmp_path_factory.mktemp("gene"), *gene)
    transcripts = reference.annotation.transcripts["transcript"].tolist()
    sites, together = computed(reference, mode, transcripts)
    apart = [computed(reference, mode, [transcript])[1] for transcript in transcripts]
    np.testing.assert_equal(together, {name: np.concatenate([part[name] for part in apart]) for name in NAMES})
    few = slice(None, None, 40)
    np.testing.assert_equal(CATALOGUE.compute(NAMES, sites.take(few)), np.array(list(together.values()))[:, few])


def test_the_papers_example_of_running_frequencies(tmp_path):
    sequence = "CTGGATCGGG" + "ACT" + "C" * 8
    _, features = computed(open_gene(tmp_path, sequence, [[(0, 21)]], None), "mature")
    frequencies = [features[f"frequency_m{distance}"].item() for distance in range(10, 0, -1)]
    assert frequencies == pytest.approx([1, 1 / 2, 1 / 3, 2 / 4, 1 / 5, 2 / 6, 2 / 7, 3 / 8, 4 / 9, 5 / 10])
    chemistry = [
        [features[f"{name}_{at}"].item() for name in ("ring", "amino", "weak")] for at in ("m1", "p0", "p1", "p2")
    ]
    assert chemistry == [[1, 0, 0], [1, 1, 1], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(("mode", "count", "gap"), [("mature", 2, 59), ("full", 3, 107)])
def test_a_gene_worked_out_on_paper(tmp_path, mode, count, gap):
    # Exons 0-100, 300-350 and 600-1100; the second isoform skips the middle one. The CDS is 20-700.
    letters = list("C" * 1100)
    for at, word in {88: "GGACT", 198: "AAACA", 600: "AGACC", 697: "TAAG"}.items():
        letters[at : at + len(word)] = word
    exons = [(0, 100), (300, 350), (600, 1100)]
    sites, features = computed(open_gene(tmp_path, "".join(letters), [exons, exons[::2]], (20, 700)), mode)
    first = {name: column[0] for name, column in features.items()}
    assert sites.genome_position.tolist()[0] == 90
    assert (first["GGACT"], first["TSS"], first["TSS_A"], first["Start_codons"], first["cds"]) == (1, 1, 0, 1, 1)
    assert (first["dist_sj_5_p2000"], first["dist_sj_3_p2000"], first["length_cds"]) == (2000, 9, 230)
    assert (first["length_gene_ex"], first["length_gene_full"], first["isoform_num"]) == (650, 1100, 2)
    assert (first["clust_DRACH_f1000"], first["dist_DRACH_p200"]) == (count, gap)
