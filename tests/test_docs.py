import re
import shlex
import shutil

import pytest

from remind_ls.verbs.parameters import parameters_of
from remind_ls.verbs.registry import VERB_NAMES, find
from scripts import generate
from tests.support.data import REPOSITORY


def page(name):
    return (REPOSITORY / name).read_text("utf-8")


def test_the_generated_files_are_current():
    files = generate.severity_settings() | generate.verb_index() | generate.other_files()
    assert [name for name, text in files.items() if text != page(name)] == [], "run python scripts/generate.py"


@pytest.mark.parametrize("name", VERB_NAMES)
def test_each_verb_is_documented_with_its_arguments(name):
    verb = find(name)
    (entry,) = re.findall(rf"^### `{name}`\n(.*?)^#", page("docs/reference/verbs.md"), re.MULTILINE | re.DOTALL)
    assert verb.summary and verb.summary in entry.replace("\n", " ")
    assert re.findall(r"^- \**`(\w+)`", entry, re.MULTILINE) == list(parameters_of(verb.function))


def test_the_readme_examples_run_on_the_example_workspace(vault, monkeypatch, capsys):
    garden = shutil.copytree(REPOSITORY / "examples" / "garden", vault.root / "examples" / "garden")
    commands = re.findall(r"^remind (.*)", page("README.md"), re.MULTILINE)
    results = [vault.shell(*shlex.split(command, comments=True), cwd=garden) for command in commands]
    assert [(done.returncode, done.stderr) for done in results] == [(0, "")] * 10

    monkeypatch.chdir(vault.root)
    exec(re.search(r"```python\n(.*?)```", page("README.md"), re.DOTALL)[1], {})
    assert "early in the morning" in capsys.readouterr().out


def test_the_architecture_names_only_what_exists():
    package = REPOSITORY / "remind_ls"
    paths = set(re.findall(r"`(\w+/(?:[\w/]*/|[\w/]+\.py)?)`", page("docs/architecture.md"))) - {
        "remind_ls/",
        "memory/",
    }
    assert len(paths) > 40
    assert sorted(path for path in paths if not (package / path).exists()) == []
