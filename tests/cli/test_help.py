import shlex

import pytest

from remind_ls.cli.help import EVERYDAY
from remind_ls.cli.main import run


def test_the_help_is_one_screen_of_examples_that_work(vault, monkeypatch, capsys):
    vault.write({"plan.md": "# Plan\n\nMove the trays to the cold frame.\n", "projects/a.md": "See [[plan]].\n"})
    monkeypatch.chdir(vault.root)
    assert run(["--help"]) == 0
    text = capsys.readouterr().out
    examples = [example for group in EVERYDAY.values() for example in group]
    assert 10 <= len(examples) <= 14 and len(text.splitlines()) <= 30
    assert "remind help --all" in text and "purge-all" not in text
    for example in sorted(examples, key=lambda example: example.startswith("mv ")):
        assert f"remind {example} " in text
        assert run(shlex.split(example)) == 0, capsys.readouterr().err


@pytest.mark.parametrize("line", ["help task add", "task add --help", "--help task add"])
def test_a_subcommand_has_its_own_help(line, capsys):
    with pytest.raises(SystemExit):
        run(line.split())
    assert capsys.readouterr().out.startswith("usage: remind task add CONTENT")
