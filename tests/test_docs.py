import re
import shlex
import shutil

import pytest

from remind_ls.verbs.dispatch import VERBS
from remind_ls.verbs.parameters import parameter_names
from scripts import settings_reference
from tests.support.data import REPOSITORY


def page(name):
    return (REPOSITORY / name).read_text("utf-8")


def test_the_settings_reference_is_in_step_with_the_code():
    assert settings_reference.table() in page("docs/settings.md"), "run scripts/settings_reference.py"


@pytest.mark.parametrize("verb", VERBS)
def test_each_verb_is_documented_with_its_arguments(verb):
    (arguments,) = re.findall(rf"^\| `{verb}` \|([^|]*)\|", page("docs/commands.md"), re.MULTILINE)
    assert set(parameter_names(VERBS[verb])) <= set(re.findall(r"\w+", arguments))


def test_the_readme_examples_run_on_the_example_workspace(vault, monkeypatch, capsys):
    garden = shutil.copytree(REPOSITORY / "examples" / "garden", vault.root / "examples" / "garden")
    commands = re.findall(r"^remind (.*)", page("README.md"), re.MULTILINE)
    results = [vault.shell(*shlex.split(command, comments=True), cwd=garden) for command in commands]
    assert [(done.returncode, done.stderr) for done in results] == [(0, "")] * 9

    monkeypatch.chdir(vault.root)
    exec(re.search(r"```python\n(.*?)```", page("README.md"), re.DOTALL)[1], {})
    assert "early in the morning" in capsys.readouterr().out
