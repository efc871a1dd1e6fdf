"""The wrappers against the tools' own parsers. This needs no Galaxy; run.sh runs the wrappers on one."""

import re
from xml.etree import ElementTree

import pytest

from m6aflow import __version__
from m6aflow.cli import parser_of
from m6aflow.formats.presets import PACKAGED

from support import ROOT

WRAPPERS = ROOT / "galaxy_wrappers"
TOOLS = sorted(path.name.removeprefix("m6a-") for path in (ROOT / "bin").glob("m6a-*"))
MACROS = ElementTree.parse(WRAPPERS / "macros.xml").getroot()
TOKENS = {token.get("name"): token.text for token in MACROS.iter("token")}
NEVER_PASSED = {"--help", "--version", "--quiet"}
SET_BY_GALAXY = {"--output", "--outdir", "--summary", "--threads"}

each_tool = pytest.mark.parametrize("tool", TOOLS)


def wrapper(tool):
    return ElementTree.parse(WRAPPERS / f"m6a_{tool}.xml").getroot()


def options_of(tool):
    actions = {action.option_strings[-1]: action for action in parser_of(tool)._actions}
    return {option: action for option, action in actions.items() if option not in NEVER_PASSED}


def filled(text, tokens):
    return re.sub(r"@[A-Z_]+@", lambda name: filled(tokens[name[0]], tokens), text)


def expanded(element, tokens, yielded=()):
    """The elements that stand in an element's place once its macros are expanded."""
    if element.tag == "yield":
        return list(yielded)
    attributes = {key: filled(value, tokens) for key, value in element.items()}
    children = [part for child in element for part in expanded(child, tokens, yielded)]
    if element.tag != "expand":
        copy = ElementTree.Element(element.tag, attributes)
        copy.extend(children)
        return [copy]
    macro = MACROS.find(f"xml[@name='{attributes['macro']}']")
    given = {key.removeprefix("token_"): value for key, value in macro.items() if key.startswith("token_")} | attributes
    own = {f"@{key.upper()}@": value for key, value in given.items()}
    return [part for child in macro for part in expanded(child, own, children)]


def form(tool):
    [inputs] = expanded(wrapper(tool).find("inputs"), {})
    return inputs


def fields(tool):
    """Each field that stands for an option, with that option."""
    options = options_of(tool)
    return [(field, options[field.get("argument")]) for field in form(tool).iterfind(".//param[@argument]")]


def test_each_executable_has_a_wrapper_in_the_tool_panel():
    names = sorted(f"m6a_{tool}.xml" for tool in TOOLS)
    assert sorted(path.name for path in WRAPPERS.glob("m6a_*.xml")) == names
    panel = ElementTree.parse(WRAPPERS / "tool_conf.xml.sample")
    assert sorted(tool.get("file") for tool in panel.iter("tool")) == names


def test_the_version_is_the_package_s():
    assert TOKENS["@TOOL_VERSION@"] == __version__


@each_tool
def test_the_command_passes_exactly_the_tool_s_options(tool):
    command = filled(wrapper(tool).findtext("command"), TOKENS)
    flags = [flag for flag in form(tool).iterfind(".//param[@truevalue]") if flag.get("truevalue")]
    command += "".join(f" {flag.get('truevalue')}" for flag in flags if name_of(flag) in command)
    assert re.findall(r"^m6a-(\w+)$", command, re.MULTILINE) == [tool]
    assert set(re.findall(r"--[a-z][\w-]*", command)) == set(options_of(tool))


def name_of(field):
    return field.get("name") or field.get("argument").removeprefix("--").replace("-", "_")


@each_tool
def test_each_option_is_on_the_form_under_its_own_name(tool):
    on_form = {field.get("argument") for field, _ in fields(tool)}
    on_form |= {"--tracks" for _ in form(tool).iterfind(".//section[@name='tracks']")}
    assert on_form - SET_BY_GALAXY == set(options_of(tool)) - SET_BY_GALAXY
    assert [field.get("name") for field, _ in fields(tool) if field.get("name")] == []


@each_tool
def test_lists_offer_the_tool_s_choices_and_start_at_its_default(tool):
    presets = [path.stem for path in PACKAGED.glob("*.yaml")]
    for field, option in fields(tool):
        if offered := [choice.get("value") for choice in field.iterfind("option")]:
            assert set(offered) - {"auto"} == set(presets if option.dest == "preset" else option.choices), option.dest
            selected = [choice.get("value") for choice in field.iterfind("option[@selected='true']")] or offered[:1]
            if option.default is None:
                assert selected == ["auto"] or "auto" not in offered, option.dest
            else:
                assert selected == (option.default if option.nargs else [option.default]), option.dest


@each_tool
def test_numbers_and_words_start_at_the_tool_s_default_and_stay_in_its_bounds(tool):
    for field, option in fields(tool):
        if field.get("type") in ("integer", "float", "text"):
            parse = option.type or str
            if field.get("value"):
                assert parse(field.get("value")) == option.default, option.dest
            elif field.get("type") != "text":
                assert option.default is None, option.dest
            for bound in filter(None, [field.get("min"), field.get("max")]):
                assert parse(bound) == float(bound)
