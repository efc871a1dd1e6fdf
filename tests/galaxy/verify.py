"""Run every test on a live Galaxy, several at once. It needs planemo's environment, and run.sh calls it.

usage: verify.py URL ADMIN_KEY WRAPPERS IMAGE [PART_OF_A_TEST_NAME ...]
"""

import subprocess
import sys
import tempfile
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import unescape
from pathlib import Path

from bioblend.galaxy import GalaxyInstance
from bioblend.util import FileStream
from galaxy.tool_util.verify.interactor import GalaxyInteractorApi, verify_tool
from galaxy.util.wait import wait_on

HERE = Path(__file__).resolve().parent
URL, ADMIN_KEY, WRAPPERS, IMAGE = sys.argv[1], sys.argv[2], Path(sys.argv[3]), sys.argv[4]
DATA = WRAPPERS / "test-data"
EMAIL, PASSWORD = "tester@example.org", "local-test-only"
AT_ONCE = 5
PATIENCE = 1200  # seconds; only a hang should take this long


class Interactor(GalaxyInteractorApi):
    """Asks less often whether a job is done: answering would take the server half a core."""

    def wait_for(self, func, what="tool test run", **_):
        return wait_on(func, what, PATIENCE, delta=1.5)


def sign_up():
    users = GalaxyInstance(URL, ADMIN_KEY).users
    known = [user for user in users.get_users() if user["email"] == EMAIL]
    user = known[0] if known else users.create_local_user("tester", EMAIL, PASSWORD)
    return GalaxyInstance(URL, users.get_or_create_user_apikey(user["id"]))


def interactor():
    """A new one for each test, as it keeps track of the test's uploads."""
    return Interactor(galaxy_url=URL, master_api_key=galaxy.key, api_key=galaxy.key)


def tool_test(tool, index):
    verify_tool(tool, interactor(), test_index=index, no_history_cleanup=True, maxseconds=PATIENCE, quiet=True)


def succeed(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout


def workflow_test(workflow):
    report = WRAPPERS.parent / workflow.name
    succeed(
        *(Path(sys.executable).with_name("planemo"), "--directory", f"{report}.planemo", "test", workflow),
        *("--engine", "external_galaxy", "--no_shed_install", "--polling_backoff", "1", "--galaxy_url", URL),
        *("--galaxy_user_key", galaxy.key, "--galaxy_admin_key", galaxy.key),
        *("--test_output", f"{report}.html", "--test_output_json", f"{report}.json"),
    )


def finish(submitted):
    """The job's details, once it has succeeded."""
    job = galaxy.jobs.wait_for_job(submitted["jobs"][0]["id"], PATIENCE, interval=1.5, check=False)
    job = galaxy.jobs.show_job(job["id"], full_details=True)
    assert job["state"] == "ok", f"{job['command_line']}\n{job['stderr']}"
    return job


def upload(history, file, name):
    """As the upload form does, with the datatype left to Galaxy."""
    with (DATA / file).open("rb") as content:
        target = {"destination": {"type": "hdas"}, "elements": [{"src": "files", "name": name, "ext": "auto"}]}
        request = {"history_id": history, "targets": [target], "files_0|file_data": FileStream(file, content)}
        submitted = galaxy.make_post_request(f"{galaxy.url}/tools/fetch", request, files_attached=True)
    finish(submitted)
    return {"src": "hda", "id": submitted["outputs"][0]["id"]}


def run_tool(history, tool, inputs, output):
    job = finish(galaxy.tools.run_tool(history, tool, inputs))
    shown = galaxy.make_get_request(f"{galaxy.url}/datasets/{job['outputs'][output]['id']}/display")
    return job, shown.content.decode()


def names_stay_text():
    marker = WRAPPERS.parent / "a name was run"
    awkward = f"""it's "m⁶A" $(touch '{marker}') `id` $HOME; \\ #end <b>"""
    history = galaxy.histories.create_history("Awkward names")["id"]
    files = ["candidates.tsv", "sites_a1.bed", "sites_b.bed", "perfect.bed", "predictions.tsv"]
    candidates, first, second, scores, predictions = (upload(history, file, awkward) for file in files)

    inputs = {"candidates": candidates, "sequences|source": "cached", "sequences|genome": "example"}
    job, table = run_tool(history, "m6a_label", inputs | {"known|sites": {"values": [first, second]}}, "output")
    assert "\tDRACH\t1\t2\t" in table, "two files of one name must stay two data sets"

    inputs = {"predictors_0|predictions": scores, "predictors_0|names": awkward, "labels": job["outputs"]["output"]}
    inputs |= {"predictors_1|predictions": predictions, "bootstrap": 0}
    job, _ = run_tool(history, "m6a_evaluate", inputs, "metrics")
    assert f"{awkward}: AUROC" in job["stderr"], job["stderr"]

    _, page = run_tool(history, "m6a_report", {"predictions": predictions, "title": awkward}, "report")
    assert awkward in unescape(page) and "#end <b>" not in page
    assert not marker.exists()


def in_container():
    history = galaxy.histories.create_history("Container")["id"]
    inputs = {"sequences|source": "fasta", "sequences|fasta": upload(history, "transcripts.fa", "RNA")}
    job, table = run_tool(history, "m6a_scan", inputs, "output")
    metrics = {metric["name"]: metric["value"] for metric in galaxy.jobs.get_metrics(job["id"])}
    assert metrics.get("container_id") == IMAGE, metrics
    assert "\tSOX12\t" in table


def in_browser():
    history = galaxy.histories.create_history("Browser")["id"]
    for file in ("genome.fa.gz", "genes.gtf.gz"):
        upload(history, file, file)
    succeed(HERE.parents[1] / ".venv/bin/python", HERE / "browse.py", URL, EMAIL, PASSWORD, history, WRAPPERS.parent)


def all_tests():
    """The longest first."""
    tests = {path.name: partial(workflow_test, path) for path in sorted(WRAPPERS.glob("workflows/*.gxwf.yml"))[::-1]}
    tests |= {test.__name__: test for test in (in_browser, names_stay_text, in_container)}
    for tool in sorted((path.stem for path in WRAPPERS.glob("m6a_*.xml")), reverse=True):
        count = len(interactor().get_tool_tests(tool))
        assert count, f"{tool} has no test"
        tests |= {f"{tool} #{index + 1}": partial(tool_test, tool, index) for index in range(count)}
    return tests


def passes(name, test):
    try:
        test()
    except Exception:
        print(f"FAILED {name}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"passed {name}", flush=True)
    return True


tempfile.tempdir = tempfile.mkdtemp(dir=WRAPPERS.parent)  # Galaxy's test library leaves its downloads behind
galaxy = sign_up()
chosen = {name: test for name, test in all_tests().items() if any(part in name for part in sys.argv[5:] or [""])}
with ThreadPoolExecutor(AT_ONCE) as pool:
    results = list(pool.map(passes, chosen, chosen.values()))
print(f"{sum(results)} of {len(results)} Galaxy tests passed")
sys.exit(0 if results and all(results) else 1)
