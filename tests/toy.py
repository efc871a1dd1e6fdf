"""Small random genomes with gene models, written in each annotation dialect, and a plain oracle for their sites."""

import random
import re
from dataclasses import dataclass, field

from Bio.Seq import reverse_complement


@dataclass
class Transcript:
    id: str
    exons: list
    cds: tuple | None = None  # with its stop codon

    def positions(self):
        return [position for start, end in self.exons for position in range(start, end)]


@dataclass
class Gene:
    id: str
    chrom: str
    strand: str
    transcripts: list = field(default_factory=list)

    @property
    def coding(self):
        return self.transcripts[0].cds is not None

    @property
    def span(self):
        return self.transcripts[0].exons[0][0], self.transcripts[0].exons[-1][1]


def make(seed, genes=4):
    """Sequences and genes. A gene's first transcript is its longest; the second lacks one inner exon."""
    generator, sequences, made = random.Random(seed), {}, []
    for number in range(genes):
        bases = sequences.setdefault(chrom := f"chr{number % 2 + 1}", [])
        gene, exons = Gene(f"G{number}", chrom, generator.choice("+-")), []
        for index in range(generator.randint(1, 4)):
            gap = generator.choices("ACGT", k=generator.randint(40, 200))
            if index:
                gap[:2], gap[-2:] = ("GT", "AG") if gene.strand == "+" else ("CT", "AC")
            exon = generator.choices(
                ["A", "C", "G", "T", "GAC"], k=generator.randint(210, 300) if not index else generator.randint(3, 150)
            )
            exon[1:1] = ["GGACT", "AGTCC"] * (index == 0)  # a site on either strand
            start = len(bases) + len(gap)
            bases += gap + list("".join(exon))
            exons.append((start, len(bases)))
        first = Transcript(f"T{number}a", exons)
        if number == 0 or generator.random() < 0.6:
            along = first.positions()[:: 1 if gene.strand == "+" else -1]
            start = generator.randint(15, 40)
            end = start + 3 * generator.randint(5, (len(along) - start) // 3)
            for position, base in zip(along[end - 6 : end], "GCCTAA", strict=True):
                bases[position] = base if gene.strand == "+" else reverse_complement(base)
            first.cds = min(along[start:end]), max(along[start:end]) + 1
        gene.transcripts = [first] + ([Transcript(f"T{number}b", exons[:1] + exons[2:])] if len(exons) > 2 else [])
        bases += generator.choices("ACGT", k=50)
        made.append(gene)
    return {name: "".join(bases) for name, bases in sequences.items()}, made


def mirror(sequences, genes):
    def flip(gene, interval):
        return interval and (len(sequences[gene.chrom]) - interval[1], len(sequences[gene.chrom]) - interval[0])

    def flipped(gene):
        transcripts = [
            Transcript(t.id, [flip(gene, x) for x in t.exons[::-1]], flip(gene, t.cds)) for t in gene.transcripts
        ]
        return Gene(gene.id, gene.chrom, "+" if gene.strand == "-" else "-", transcripts)

    return {name: reverse_complement(bases) for name, bases in sequences.items()}, list(map(flipped, genes))


def expected_sites(sequences, genes, mode, pattern="[AGT][AG]AC[ACT]", centre=2):
    """(chrom, start, strand, position, region) of each site on each gene's longest transcript."""
    sites = []
    for gene in genes:
        transcript, step = gene.transcripts[0], 1 if gene.strand == "+" else -1
        exonic = set(transcript.positions())
        along = (transcript.positions() if mode == "mature" else range(*gene.span))[::step]
        rna = "".join(sequences[gene.chrom][position] for position in along[::step])
        for match in re.finditer(f"(?={pattern})", rna if step == 1 else reverse_complement(rna)):
            at = along[match.start() + centre]
            region = "intron" if at not in exonic else "exon"
            if region == "exon" and transcript.cds:
                region = ["5UTR", "CDS", "3UTR"][::step][sum(at >= bound for bound in transcript.cds)]
            if mode != "intron" or region == "intron":
                sites.append((gene.chrom, at, gene.strand, match.start() + centre + 1, region))
    return sorted(sites)


def fasta(sequences, width=60):
    lines = [
        [f">{name}", *(bases[i : i + width] for i in range(0, len(bases), width))] for name, bases in sequences.items()
    ]
    return "".join(line + "\n" for record in lines for line in record)


def _parts(gene, transcript, stop):
    """Exon and CDS rows. The stop codon is "inside" the CDS, in a row of its "own", or "absent"."""
    rows = [("exon", *exon) for exon in transcript.exons]
    if transcript.cds:
        coding = [x for x in transcript.positions() if transcript.cds[0] <= x < transcript.cds[1]]
        body, last = (coding[:-3], coding[-3:]) if gene.strand == "+" else (coding[3:], coding[:3])
        kinds = {"inside": {"CDS": coding}, "own": {"CDS": body, "stop_codon": last}, "absent": {"CDS": body}}[stop]
        for kind, positions in kinds.items():
            pieces = [(max(start, positions[0]), min(end, positions[-1] + 1)) for start, end in transcript.exons]
            rows += [(kind, start, end) for start, end in pieces if start < end]
    return rows


def _line(gene, feature, start, end, attributes):
    return f"{gene.chrom}\ttoy\t{feature}\t{start + 1}\t{end}\t.\t{gene.strand}\t.\t{attributes}\n"


def gtf(genes, on_gene, on_transcript, stop="own", headings=True, lncrna="lncRNA"):
    lines = []
    for gene in genes:
        facts = {"g": gene.id, "type": "protein_coding" if gene.coding else lncrna}
        lines += [_line(gene, "gene", *gene.span, on_gene.format(**facts))] if on_gene else []
        for transcript in gene.transcripts:
            rows = [("transcript", *gene.span)] * headings + _parts(gene, transcript, stop)
            lines += [_line(gene, *row, on_transcript.format(t=transcript.id, **facts)) for row in rows]
    return "".join(lines)


def gff3(genes, on_gene, on_transcript, parent, shared_exons=False):
    lines = []
    for gene in genes:
        facts = {"g": gene.id, "type": "protein_coding" if gene.coding else "lncRNA"}
        lines.append(_line(gene, "gene", *gene.span, on_gene.format(**facts)))
        parents = {}
        for transcript in gene.transcripts:
            lines.append(
                _line(
                    gene,
                    "mRNA" if transcript.cds else "transcript",
                    *gene.span,
                    on_transcript.format(t=transcript.id, **facts),
                )
            )
            for row in _parts(gene, transcript, "inside"):
                parents.setdefault((row, None if shared_exons else transcript.id), []).append(
                    parent.format(t=transcript.id)
                )
        lines += [_line(gene, *row, f"Parent={','.join(names)}") for (row, _), names in parents.items()]
    return "##gff-version 3\n" + "".join(lines)


def bed12(genes):
    lines = []
    for gene in genes:
        for t in gene.transcripts:
            start, end = gene.span
            sizes, offsets = "".join(f"{b - a}," for a, b in t.exons), "".join(f"{a - start}," for a, _ in t.exons)
            cells = [
                gene.chrom,
                start,
                end,
                t.id,
                0,
                gene.strand,
                *(t.cds or (end, end)),
                0,
                len(t.exons),
                sizes,
                offsets,
            ]
            lines.append("\t".join(map(str, cells)) + "\n")
    return "".join(lines)


def gencode(genes):
    return gtf(genes, 'gene_id "{g}"; gene_type "{type}";', 'gene_id "{g}"; transcript_id "{t}"; gene_type "{type}";')


def write(folder, sequences, annotation):
    """The options that name the two files."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "genome.dat").write_text(fasta(sequences))
    (folder / "genes.dat").write_text(annotation)
    return {"genome": folder / "genome.dat", "annotation": folder / "genes.dat"}
