import json
import re
import subprocess

import pytest
from nextflow.pipeline import Pipeline, launcher

from m6aflow.cli import parser_of

from support import ROOT, SIMULATED

SCHEMA = json.loads((ROOT / "nextflow_schema.json").read_text())
DECLARED = {
    name: {"workflows": group["workflows"], **rule}
    for group in SCHEMA["$defs"].values()
    for name, rule in group["properties"].items()
}
TOOLS = [path.name.removeprefix("m6a-") for path in sorted((ROOT / "bin").glob("m6a-*"))]
# Training evaluates its own predictions on the test set, and scans all genes to find the sites that several share.
LEFT_OUT = {"evaluate": {"labels", "split"}, "scan": {"genes"}}


def options_of(tool):
    return {action.option_strings[-1][2:].replace("-", "_"): action for action in parser_of(tool)._actions}


def options_passed(tool):
    """What the modules write after the tool's name, and what the schema sends it."""
    passed = set()
    for module in (ROOT / "modules").glob("*.nf"):
        for command in re.findall(rf"^ +m6a-{tool} ((?:.*\\\n)*.*)", module.read_text(), re.MULTILINE):
            passed |= {name.replace("-", "_") for name in re.findall(r"--([\w-]+)", command)}
            passed |= set(re.findall(r"(\w+): ", command))
            if "${args}" in command:
                passed |= {name for name, rule in DECLARED.items() if tool in rule.get("tools", [])}
    return passed


@pytest.mark.parametrize("tool", TOOLS)
def test_modules_pass_all_the_options_of_a_tool_and_no_others(tool):
    assert options_passed(tool) == set(options_of(tool)) - {"help", "quiet", "version"} - LEFT_OUT.get(tool, set())


@pytest.mark.parametrize("name", [name for name, rule in DECLARED.items() if "tools" in rule])
def test_the_schema_allows_what_the_tools_allow(name):
    rule = DECLARED[name]
    for tool in rule["tools"]:
        action = options_of(tool)[name]
        assert list(action.choices or []) == rule.get("enum", [])
        assert (action.nargs == 0) == (rule["type"] == "boolean")
        for bound in {"minimum", "maximum"} & set(rule):
            assert action.type(str(rule[bound])) == rule[bound]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--min-probabilty 0.5", "--min-probabilty is not a parameter; did you mean --min_probability?"),
        ("--mode pre", "--mode: expected one of mature, full, intron, not 'pre'"),
        ("--chunks 1.5", "--chunks: expected a whole number from 1 to 1000, not '1.5'"),
        ("--model absent.m6a", "absent.m6a: no such file"),
        ("--model", "--model needs a value"),
        ("--learner svm", "--learner belongs to --workflow train, not predict"),
        ("--workflow train --sites sheet.csv b.bed", "'b.bed' belongs to no parameter"),
        ("--workflow train --sites sheet.csv", "absent.bed: no such file"),
        ("--model $HOME.m6a", "cannot stage a path with a $variable"),
    ],
)
def test_a_bad_parameter_is_named(tmp_path, words, message):
    (tmp_path / "sheet.csv").write_text(f"dataset,path\na,{SIMULATED / 'sites_b.bed'}\nb,absent.bed\n")
    (tmp_path / "$HOME.m6a").touch()
    assert message in Pipeline(tmp_path).run("-profile", "test", *words.split(), code=1)
    assert not (tmp_path / "results").exists()


def test_a_container_profile_asks_for_the_image(tmp_path):
    assert "This profile needs --container" in Pipeline(tmp_path).run("-profile", "test,podman", code=1)


def test_help_lists_the_parameters_of_a_workflow(tmp_path):
    said = Pipeline(tmp_path).run("--help", "--workflow", "train")
    listed = set(re.findall(r"^  --(\w+)", said, re.MULTILINE))
    assert listed == {name for name, rule in DECLARED.items() if "train" in rule["workflows"]}


@pytest.mark.parametrize(
    ("profiles", "settings"),
    [
        ("docker,awsbatch", ["docker.enabled = true", "process.executor = 'awsbatch'"]),
        ("singularity,google", ["singularity.enabled = true", "process.executor = 'google-batch'"]),
    ],
)
def test_profiles_that_no_test_runs_are_parsed(tmp_path, profiles, settings):
    command = [launcher("25.04.4"), "config", "-flat", "-profile", profiles, ROOT]
    environment = Pipeline(tmp_path, strict=True).environment()
    lines = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).splitlines()
    assert set(settings) <= set(lines)
