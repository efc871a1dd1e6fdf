"""Use Galaxy in Chromium as a biologist would, from a history that holds a genome and its genes. verify.py calls it.

usage: browse.py URL EMAIL PASSWORD HISTORY SCREENSHOT_FOLDER
"""

import io
import shutil
import sys
import time
from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import expect, sync_playwright

URL, EMAIL, PASSWORD, HISTORY, FOLDER = sys.argv[1:]
PATIENCE = 600_000  # milliseconds; only a hang should take this long
ONLY_THIS_MACHINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def log_in(page):
    page.goto(f"{URL}/login/start")
    page.fill("#login-form-name", EMAIL)
    page.fill("#login-form-password", PASSWORD)
    with page.expect_navigation():
        page.press("#login-form-password", "Enter")
    assert page.request.get(f"{URL}/history/set_as_current?id={HISTORY}").ok


def one_click(page, tool, last_output):
    """Run a tool as its form first appears, and return the ID of the dataset that it makes."""
    page.goto(f"{URL}/?tool_id={tool}")
    button = page.get_by_role("button", name="Run Tool").first
    expect(button).to_be_enabled()
    page.screenshot(path=Path(FOLDER, f"{tool}.png"))
    button.click()
    expect(page.get_by_text("successfully added 1 job")).to_be_visible()
    for _ in range(PATIENCE // 2000):
        datasets = page.request.get(f"{URL}/api/histories/{HISTORY}/contents", timeout=PATIENCE).json()
        made = [dataset for dataset in datasets if dataset["name"].endswith(last_output)]
        if made and made[0]["state"] in ("ok", "error"):
            assert made[0]["state"] == "ok", made
            return made[0]["id"]
        time.sleep(2)
    raise TimeoutError(tool)


def look_up_a_gene(page, report):
    page.goto(f"{URL}/datasets/{report}/preview")
    frame = page.frame_locator(f"iframe[src*='{report}']")
    expect(frame.locator("#charts svg").first).to_be_visible()
    gene = frame.locator("#genes tbody a").first.inner_text()
    frame.locator("#query").fill(gene)
    frame.locator("#query").press("Enter")
    expect(frame.locator("#result")).to_contain_text(gene)
    expect(frame.locator("#result tbody tr").first).to_contain_text("chr20")
    page.screenshot(path=Path(FOLDER, "report.png"))
    with page.expect_download() as download:
        frame.get_by_text("Download CSV").click()
    assert gene in download.value.path().read_text()


expect.set_options(timeout=PATIENCE)
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[ONLY_THIS_MACHINE])
    page = browser.new_page(viewport={"width": 1500, "height": 1100})
    page.set_default_timeout(PATIENCE)
    log_in(page)
    one_click(page, "m6a_predict", ": sites")
    report = one_click(page, "m6a_report", ": report")
    look_up_a_gene(page, report)
    archive = page.request.get(f"{URL}/api/datasets/{report}/display?to_ext=html", timeout=PATIENCE)
    assert "index.html" in ZipFile(io.BytesIO(archive.body())).namelist()
