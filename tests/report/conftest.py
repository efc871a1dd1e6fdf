from types import SimpleNamespace

import pytest

from support import GENES, REFERENCE, read, run


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """Every isoform of the example with its introns: the table, each site's best row in each gene, and the report."""
    folder = tmp_path_factory.mktemp("example")
    summary = folder / "run.json"
    path = run("predict", **REFERENCE, mode="full", isoforms="all", output=folder / "sites.tsv.gz", summary=summary)
    rows = read(path)
    rows["tier"] = rows["confidence"].map({"none": 0, "low": 1, "medium": 2, "high": 3})
    ranked = rows.assign(called=rows["tier"] > 0).sort_values(["called", "probability"], ascending=False, kind="stable")
    sites = ranked.drop_duplicates(["#chrom", "start", "strand", "gene"]).drop(columns="called").sort_index()
    report = run("report", predictions=path, annotation=GENES, summary=summary, outdir=folder / "report")
    return SimpleNamespace(path=path, summary=summary, rows=rows, sites=sites, report=report)
