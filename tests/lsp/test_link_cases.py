"""Small workspaces, each modelled on a fault that people have reported in another tool, or that a real site showed."""

import json
from pathlib import Path

import pytest

FILES = ("link-cases.json", "site-cases.json")
CASES = [case for name in FILES for case in json.loads(Path(__file__).with_name(name).read_text("utf-8"))]


def names(symbols):
    return [name for symbol in symbols for name in (symbol["name"], *names(symbol.get("children", [])))]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_case(vault, editor, case):
    vault.write(case["files"])
    (client := editor()).open(name := case["open"])
    ((kind, wanted),) = case["check"].items()
    if kind == "definition":
        file, line = client.definition(name, wanted["at"])
        assert file == wanted["file"] and wanted["line"] in (None, line)
    elif kind == "references":
        assert sorted({file for file, _ in client.references(name, wanted["at"])}) == wanted["files"]
    elif kind == "completion":
        assert wanted["offers"] in [item["label"] for item in client.complete(name, wanted["after"])]
    elif kind == "symbols":
        assert names(client.about("documentSymbol", name)) == wanted
    elif kind == "no_link_diagnostics":
        assert client.wait_for_diagnostics(name) == []
    elif kind == "link_diagnostic_on":
        (problem,) = client.wait_for_diagnostics(name)
        assert wanted in client.slice(name, problem["range"])
    else:
        client.rename(name, wanted["at"], wanted["to"])
        assert {path: client.text(path) for path in wanted["expect"]} == wanted["expect"]
