import shlex
import sys
import tomllib
from importlib import metadata

import pytest

from remind_ls.models.extras import how_to_install
from tests.support.data import REPOSITORY

EXTRAS = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]


def command_for(extra):
    return shlex.split(how_to_install(extra).partition(": ")[2], posix=True)


@pytest.mark.parametrize("extra", EXTRAS)
def test_pipx_is_given_the_packages_of_the_extra(extra, tmp_path, monkeypatch):
    (environment := tmp_path / "remind-ls").mkdir()
    (environment / "pipx_metadata.json").touch()
    monkeypatch.setattr(sys, "prefix", str(environment))
    assert command_for(extra) == ["pipx", "inject", "remind-ls", *EXTRAS[extra]]


@pytest.mark.skipif(sys.platform == "win32", reason="reads the command as a POSIX shell does")
def test_other_installations_name_their_own_python(monkeypatch):
    monkeypatch.setattr(sys, "executable", python := "/my tools/bin/python")
    assert command_for("models") == [python, "-m", "pip", "install", *EXTRAS["models"]]
    monkeypatch.setitem(sys.modules, "pip", None)  # As in the environments that uv makes.
    assert command_for("models") == ["uv", "pip", "install", "--python", python, *EXTRAS["models"]]


def test_a_checkout_that_was_never_installed_is_told_to_install_itself(monkeypatch):
    monkeypatch.setattr(metadata.Distribution, "discover", lambda **_: iter(()))
    assert 'pip install ".[models]", in a clone' in how_to_install("models")
