"""The report as people use it, in headless Chromium."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from reports import track_lines, write_sites

from m6aflow.report import lookup

from support import GENES, REFERENCE, SIMULATED, TRANSCRIPTS, read, run

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a report. No test may cause a script error, a dialog, or a request outside the report's folder."""
    page, faults, homes = browser.new_page(), [], []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(("blob:", *homes)) or faults.append(request.url))

    def open_report(report, url=None):
        homes.append(url.rpartition("/")[0] if url else report.as_uri())
        page.goto(url or (report / "index.html").as_uri())
        expect(page.locator("#genes")).not_to_contain_text("Loading")
        return page

    yield open_report
    page.close()
    assert faults == []


def find(page, query):
    page.evaluate("document.getElementById('result').replaceChildren(); history.replaceState(null, '', '#')")
    page.fill("#query", query)
    page.press("#query", "Enter")
    page.wait_for_selector("#result nav")
    return page.locator("#result")


def download(page, kind):
    with page.expect_download() as event:
        page.get_by_text(f"Download {kind}").click()
    return event.value.path()


def rows_shown(page):
    table = pd.read_csv(download(page, "CSV"), keep_default_na=False)
    return keys(table)


def keys(table):
    return sorted(table[["start", "end", "strand", "transcript", "probability"]].to_numpy().tolist())


def column(page, title):
    place = page.locator("#sites th").all_inner_texts().index(title) + 1
    return page.locator(f"#sites td:nth-child({place})").all_inner_texts()


def busiest(example):
    """The called rows of the minus-strand gene that has most."""
    called = example.rows.query("tier > 0 and strand == '-'")
    return called[called["gene"] == called["gene"].mode()[0]]


def test_summary_has_its_plots_and_nothing_sticks_out_of_a_narrow_screen(example, visit):
    page = visit(example.report)
    expect(page.locator("#blocked")).to_be_hidden()
    expect(page.locator("#called")).to_have_text(f"{(example.sites['tier'] > 0).sum():,}")
    expect(page.locator("#charts svg")).to_have_count(8)
    bits = page.locator("#charts path title").all_text_contents()
    assert {"A at 0: 2.00 bits", "C at +1: 2.00 bits"} <= set(bits)
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    link = page.locator("#genes a").first
    name = link.inner_text()
    link.click()
    expect(page.locator(".locus h2")).to_have_text(name)
    expect(page.locator(".drawing svg")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.go_back()
    expect(page.locator("#called")).to_be_visible()


def test_gene_view_sorts_filters_and_downloads(example, visit):
    page, rows = visit(example.report), busiest(example)
    name = rows["name"].iloc[0]
    expect(find(page, f" {name.lower()} ").locator("h2")).to_have_text(name)
    assert rows_shown(page) == keys(rows)
    in_track = ["\t".join(line.split()[:6]) for line in track_lines(example.report) if f"\t{name}:" in line]
    assert download(page, "BED").read_text().splitlines() == in_track

    positions = [f"chr20:{end:,}" for end in sorted(rows["end"])]
    assert column(page, "Position")[0] == f"chr20:{rows['end'][rows['probability'].idxmax()]:,}"
    page.get_by_role("button", name="Position").click()
    assert column(page, "Position") == positions[:15]
    page.get_by_role("button", name="Position").click()
    page.get_by_role("button", name="Next").click()
    assert column(page, "Position") == positions[::-1][15:30]

    page.select_option("#confidence", label="medium or better")
    rows = rows.query("tier >= 2")
    assert rows_shown(page) == keys(rows)
    threshold = rows["probability"].quantile(0.5, interpolation="nearest")
    page.fill("#probability", str(threshold))
    assert rows_shown(page) == keys(rows[rows["probability"] >= threshold])
    page.fill("#probability", "1")
    expect(page.get_by_text("Download CSV")).to_be_disabled()
    expect(page.locator(".site")).to_have_count(0)


def test_look_up_by_transcript_region_and_part_of_a_name(example, visit, tmp_path, monkeypatch):
    monkeypatch.setattr(lookup, "SITES_A_SHARD", 64)
    monkeypatch.setattr(lookup, "GENES_A_SHARD", 4)
    page = visit(run("report", predictions=example.path, annotation=GENES, outdir=tmp_path))
    called, transcript = example.rows.query("tier > 0"), busiest(example)["transcript"].iloc[0]
    find(page, transcript)
    assert rows_shown(page) == keys(called[called["transcript"] == transcript])
    expect(page.locator(".drawing .model")).to_have_count(1)

    first, last = called["end"].iloc[[len(called) // 4, len(called) // 2]]
    for query, low, high in [
        (f"chr20:{first:,}-{last:,}", first, last),
        (f"20:{first + 1}-{last - 1}", first + 1, last - 1),
        (f"chr20 {first} {last}", first + 1, last),
        ("chr20", 0, 10**9),
    ]:
        find(page, query)
        assert rows_shown(page) == keys(called[called["end"].between(low, high)])
    expect(find(page, "defb").locator("tbody tr")).to_have_count(6)
    expect(find(page, "chr20:1-100")).to_contain_text("No called sites")
    expect(find(page, "chr99:1-100")).to_contain_text("No gene, transcript or sequence")


def test_drawing_runs_five_to_three_prime_with_sites_over_their_exons_and_zooms(tmp_path, visit):
    genes = tmp_path / "genes.bed"
    genes.write_text("chr1\t1000\t11000\tENST00000001.2\t0\t-\t1000\t1000\t0\t2\t400,100\t0,9900\n")
    common = {"strand": "-", "transcript": "ENST00000001.2", "gene": "ENSG00000001.5", "region": "exon"}
    rows = [{"start": 1200}, {"start": 6000, "region": "intron", "probability": 0.0004}, {"start": 10950}]
    sites = write_sites(tmp_path / "sites.tsv", *(common | row for row in rows))
    page = visit(run("report", predictions=sites, annotation=genes, outdir=tmp_path / "report"))
    for query in ["ENSG00000001", "ENST00000001.7"]:
        expect(find(page, query).locator("h2")).to_have_text("ONE")

    def site(position):
        box = page.locator(".site", has_text=f"chr1:{position:,} ").locator("circle").bounding_box()
        return box["x"] + box["width"] / 2, box["y"]

    expect(page.locator(".exon")).to_have_count(2)
    last, first = (exon.bounding_box() for exon in page.locator(".exon").all())
    assert first["x"] < last["x"] and last["width"] == pytest.approx(4 * first["width"], abs=1)
    assert site(10951)[0] == pytest.approx(first["x"] + first["width"] / 2, abs=3)
    assert site(1201)[0] == pytest.approx(last["x"] + last["width"] / 2, abs=3)
    assert site(1201)[1] < first["y"] < site(6001)[1] - 100  # a small probability still fills its own lane

    page.mouse.move(last["x"], last["y"])
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"], last["y"])
    page.mouse.up()
    assert column(page, "Position") == ["chr1:1,201"]
    page.get_by_text("Zoom out").click()
    page.uncheck("#shorten")
    assert page.locator(".exon").first.bounding_box()["width"] < last["width"] / 10


def test_names_stay_text_in_the_page_and_the_csv(tmp_path, visit):
    markup = '</script><img src=x onerror="alert(1)">'
    names = [markup, '=1+1,"x"', "+1", "-1+1", "@SUM(1)", " =1", "__proto__", "../../up", "α\u2028β"]
    fields = ["name", "gene", "transcript", "peak", "explanation"]
    rows = [{"start": i, "rank": 1} | dict.fromkeys(fields, name) for i, name in enumerate(names)]
    summary = tmp_path / "run.json"
    summary.write_text('{"inputs": {"<img>": "<img>"}, "settings": {}, "model": {"name": ["<img>"]}}')
    sites = write_sites(tmp_path / "<img>.tsv", *rows)
    page = visit(run("report", predictions=sites, summary=summary, title=markup, outdir=tmp_path / "report"))
    assert page.title() == markup
    assert page.locator("#genes a").all_text_contents() == names
    for name in (markup, "__proto__"):
        expect(find(page, name).locator("h2")).to_have_text(name)
    expect(find(page, "<img>")).to_contain_text("matches “<img>”")
    find(page, "chr1")
    expect(page.locator(".site")).to_have_count(len(names))
    expect(page.locator("img")).to_have_count(0)
    saved = pd.read_csv(download(page, "CSV"))
    for field in fields:
        assert saved[field].tolist() == [names[0], *(f"'{name}" for name in names[1:6]), *names[6:]]


def test_peaks_and_explanations_are_shown(tmp_path, visit):
    sites = run("predict", **REFERENCE, regions=SIMULATED / "peaks.bed", explain=True, output=tmp_path / "s.parquet")
    page = visit(run("report", predictions=sites, annotation=GENES, min_confidence="none", outdir=tmp_path))
    best = read(sites).sort_values("probability", ascending=False, kind="stable").iloc[0]
    find(page, best["gene"])
    assert (column(page, "Peak")[0], column(page, "Rank in peak")[0]) == (best["peak"], "1")
    assert column(page, "Why")[0].replace("\n", "; ") == best["explanation"]


def test_fasta_records_and_an_empty_table(tmp_path, visit):
    sites = run("predict", fasta=TRANSCRIPTS, output=tmp_path / "fasta.tsv")
    page, rows = visit(run("report", predictions=sites, min_confidence="none", outdir=tmp_path / "fasta")), read(sites)
    expect(page.locator("#charts")).to_contain_text("These plots need exons")
    record = rows["#chrom"].iloc[-1]
    find(page, record)
    assert rows_shown(page) == keys(rows[rows["#chrom"] == record])
    empty = write_sites(tmp_path / "empty.tsv")
    page = visit(run("report", predictions=empty, annotation=GENES, outdir=tmp_path / "empty"))
    expect(page.locator("#summary")).to_contain_text("has no sites")
    expect(find(page, "SOX12")).to_contain_text("No gene")


def test_served_under_another_name_and_with_a_file_missing(example, visit, tmp_path):
    folder = shutil.copytree(example.report, tmp_path / "datasets" / "1")
    (folder / "index.html").rename(folder / "display.html")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            page = visit(folder, f"http://127.0.0.1:{server.server_port}/datasets/1/display.html?preview=true")
            with page.expect_download() as track:
                page.click("#track")
            assert track.value.path().read_bytes() == (folder / "m6a_track.bed.gz").read_bytes()
            rows, (models,) = busiest(example), folder.glob("*/models-0.js")
            hidden = models.rename(tmp_path / "hidden")
            expect(find(page, rows["gene"].iloc[0])).to_contain_text("models-0.js could not be loaded")
            hidden.rename(models)
            find(page, rows["gene"].iloc[0])
            assert rows_shown(page) == keys(rows)
        finally:
            server.shutdown()


def test_without_scripts_the_counts_show_and_the_page_says_why_nothing_else_does(example, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto((example.report / "index.html").as_uri())
    assert [page.is_visible(part) for part in ("#blocked", "#by-class", "#query")] == [True, True, False]
    page.close()
