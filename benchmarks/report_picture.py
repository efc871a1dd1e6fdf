"""Write docs/images/report.png: one gene of the example, as predicted by the built-in model."""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from m6aflow.cli import main

ROOT = Path(__file__).resolve().parent.parent
WIDTH, TABLE_ROWS = 1100, 3

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("gene", nargs="?", default="TRIB3")
gene = parser.parse_args().gene

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    genes = ["--annotation", f"{ROOT}/examples/genes.gtf.gz"]
    genome, sites = ["--genome", f"{ROOT}/examples/genome.fa.gz"], f"{folder}/sites.tsv"
    assert main("predict", [*genome, *genes, "--mode", "full", "--explain", "--output", sites]) == 0
    assert main("report", ["--predictions", sites, *genes, "--outdir", folder]) == 0
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": 1200}, device_scale_factor=1.5)
    page.goto(f"{Path(folder, 'index.html').as_uri()}#q={gene}")
    page.wait_for_selector(".drawing .site", state="attached")
    last = page.locator("#sites tbody tr").all()[:TABLE_ROWS][-1].bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"]}
    page.screenshot(path=ROOT / "docs" / "images" / "report.png", clip=clip)
