"""Time m6a-report, and its page in headless Chromium, on a simulated table the size of a human pre-RNA scan.

Genes, sites and probabilities are random numbers: they say nothing about accuracy.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from multiprocessing import Process
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from playwright.sync_api import sync_playwright

from m6aflow.formats.tables import table_writer
from m6aflow.learning.calibration import TIERS

CHROMOSOMES, GENES_EACH = 24, 2_500
EXONS, EXON, INTRON = 9, 200, 3_300
GENE = EXONS * (EXON + INTRON) - INTRON
SPACING = GENE + 10_000
LARGEST_GENE_SITES = 20_000
REPEATS = 5


def simulate(folder, rows, called):
    """Genes alike in shape but not in their number of sites. GENE0 has the most."""
    random = np.random.default_rng(0)
    genes = CHROMOSOMES * GENES_EACH
    weights = random.exponential(size=genes - 1)
    sizes = np.append(LARGEST_GENE_SITES, random.multinomial(rows - LARGEST_GENE_SITES, weights / weights.sum()))
    with (folder / "genes.gtf").open("w") as gtf, table_writer(folder / "sites.tsv.gz", index=False) as writer:
        for chromosome in range(CHROMOSOMES):
            numbers = np.arange(chromosome * GENES_EACH, (chromosome + 1) * GENES_EACH)
            gtf.writelines(line for number in numbers.tolist() for line in gene_lines(number))
            for part in np.array_split(numbers, 10):
                writer.write(writer.prepare(sites_of(part, sizes[part], called / rows, random)))


def gene_lines(number):
    chrom, start = f"chr{number // GENES_EACH + 1}", number % GENES_EACH * SPACING
    about = f'gene_id "ENSG{number:011}.1"; transcript_id "ENST{number:011}.1"; gene_type "protein_coding";'
    for exon in range(EXONS):
        low = start + exon * (EXON + INTRON)
        for kind in ["exon", "CDS"] if 0 < exon < EXONS - 1 else ["exon"]:
            yield f"{chrom}\tsimulated\t{kind}\t{low + 1}\t{low + EXON}\t.\t+\t.\t{about}\n"


def sites_of(numbers, sizes, called_share, random):
    owner = np.repeat(np.arange(len(numbers)), sizes)
    offset = np.concatenate([np.sort(random.choice(GENE, size, replace=False)) for size in sizes])
    exon, into = np.divmod(offset, EXON + INTRON)
    region = np.select([into >= EXON, exon == 0, exon == EXONS - 1], [0, 1, 3], 2)
    rank = random.random(len(owner))
    probability = (np.where(region, 0.07, 0.0003) * np.minimum(-np.log(rank), 14)).round(6)
    tier = 3 - np.searchsorted(called_share * np.array([0.1, 0.5, 1]), rank)
    start = numbers[owner] % GENES_EACH * SPACING + offset
    fivemers = pa.array([f"{d}{r}AC{h}" for d in "AGT" for r in "AG" for h in "ACT"])

    def of_gene(pattern):
        return pa.array([pattern.format(number) for number in numbers.tolist()]).take(owner)

    return pa.table(
        {
            "#chrom": of_gene(f"chr{numbers[0] // GENES_EACH + 1}"),
            "start": start,
            "end": start + 1,
            "name": of_gene("GENE{}"),
            "score": np.rint(1000 * probability).astype(int),
            "strand": of_gene("+"),
            "gene": of_gene("ENSG{:011}.1"),
            "class": of_gene("mRNA"),
            "transcript": of_gene("ENST{:011}.1"),
            "position": offset + 1,
            "fivemer": fivemers.take(random.integers(len(fivemers), size=len(owner))),
            "region": pa.array(["intron", "5UTR", "CDS", "3UTR"]).take(region),
            "probability": probability,
            "confidence": pa.array(TIERS).take(tier),
        }
    )


def time_tool(folder):
    tool = Path(sys.executable).with_name("m6a-report")
    options = ["--predictions", "sites.tsv.gz", "--annotation", "genes.gtf", "--outdir", "report"]
    began = time.perf_counter()
    running = subprocess.Popen([tool, *options], cwd=folder)
    _, status, usage = os.wait4(running.pid, 0)
    if status:
        sys.exit("m6a-report failed")
    size = sum(path.stat().st_size for path in (folder / "report").rglob("*"))
    print(f"m6a-report: {time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB of memory")
    print(f"report folder: {size / 1e6:.0f} MB")


def time_page(index):
    """Each repeat has a new browser profile. A step ends once its result has been painted."""
    searches = {
        "find a gene": "GENE31415",
        "find the gene with most sites": "GENE0",
        "find a transcript ID": "ENST00000059999",
        "find a region of 1 Mb": "chr7:5,000,000-6,000,000",
        "find a whole chromosome": "chr3",
    }
    seconds = {step: [] for step in ["open, with plots and gene list", *searches]}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(REPEATS):
            page = browser.new_page()
            for step, query in zip(seconds, [None, *searches.values()], strict=True):
                if query:
                    page.evaluate("document.getElementById('result').replaceChildren()")
                    page.fill("#query", query)
                began = time.perf_counter()
                if query:
                    page.press("#query", "Enter")
                else:
                    page.goto(index.as_uri())
                parts = [".drawing svg", "#shown"] if query else ["#charts svg", "#genes td"]
                page.wait_for_function("parts => parts.every(part => document.querySelector(part))", arg=parts)
                page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
                seconds[step].append(time.perf_counter() - began)
            page.close()
    for step, times in seconds.items():
        print(f"{step}: median {statistics.median(times):.2f} s, slowest of {REPEATS} {max(times):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=27_000_000)
    parser.add_argument("--called", type=int, default=2_010_000, help="about how many of them are called")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here, and reuse a table that is there")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        if not (folder / "sites.tsv.gz").exists():
            # In a process of its own, as a child's peak memory starts from its parent's.
            simulation = Process(target=simulate, args=(folder, args.rows, args.called))
            simulation.start()
            simulation.join()
        time_tool(folder)
        time_page(folder / "report" / "index.html")


if __name__ == "__main__":
    main()
