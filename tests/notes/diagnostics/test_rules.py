import json
import shutil
import subprocess
import sys

from tests.support.data import REPOSITORY

NEW_RULE = """
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.notes.changes import editing


def shouts(file):
    for index, block in enumerate(file.note.blocks):
        if "!!!" in block.text:
            yield Problem(file.note.span_of(index, Piece("!!!", block.text.index("!!!"))), "No need to shout.")


def calm_down(at, problem):
    yield "Use a full stop", editing(at.path, problem.span, ".")


RULES = (
    Rule("loud-text", "warning", "Three exclamation marks.", shouts, [Fix("a full stop", calm_down)]),
"""


def test_one_row_and_the_generator_give_a_rule_to_check_editors_settings_and_manual(
    vault, editor, tmp_path, monkeypatch
):
    checkout = tmp_path / "checkout"
    for folder in ("remind_ls", "scripts", "docs", "vscode-client/src"):
        shutil.copytree(REPOSITORY / folder, checkout / folder)
    for file in ("pyproject.toml", "vscode-client/package.json"):
        shutil.copy(REPOSITORY / file, checkout / file)
    table = checkout / "remind_ls/notes/diagnostics/rules.py"
    table.write_text(table.read_text("utf-8").replace("RULES = (\n", NEW_RULE), "utf-8")
    monkeypatch.chdir(checkout)
    monkeypatch.setenv("PYTHONPATH", str(checkout))
    subprocess.run([sys.executable, "scripts/generate.py"], check=True)

    def checked():
        problems = json.loads(vault.shell("check", "--json").stdout)["problems"]
        return [(problem["code"], problem["severity"], problem["column"]) for problem in problems]

    vault.write({"a.md": "Hello!!!\n"})
    assert checked() == [("loud-text", "warning", 6)]
    vault.configure(diagnostics={"loud_text": "error"})
    assert checked() == [("loud-text", "error", 6)]

    client = editor()
    client.open("a.md")
    (shown,) = client.wait_for_diagnostics("a.md", bool)
    assert (shown["code"], shown["severity"]) == ("loud-text", 1)
    question = {"textDocument": {"uri": client.uri("a.md")}, "range": shown["range"]}
    actions = client.request(
        "textDocument/codeAction", question | {"context": {"diagnostics": [], "only": ["quickfix"]}}
    )
    assert [action["title"] for action in actions] == ["Use a full stop"]

    def page(name):
        return (checkout / name).read_text("utf-8")

    assert "| `loud-text` | warning | Three exclamation marks. | A full stop |" in page("docs/editing.md")
    assert "`diagnostics.loud_text`" in page("docs/reference/settings.md")
    declared = json.loads(page("vscode-client/package.json"))["contributes"]["configuration"]["properties"]
    assert declared["remind.diagnostics.loud_text"]["default"] == "warning"
