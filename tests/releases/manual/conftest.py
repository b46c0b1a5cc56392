"""These tests hold what the manual of release 0.1.0 shows, and use nothing but the product's public surfaces.

The names in them are frozen on purpose. Add rows freely, but change or remove one only along with an upgrade step in
the changelog. They say nothing of the text of `--help`, of how `stats` is laid out, or of where `memory/` lies on disk.
"""

import json
import os

import pytest

from remind_ls import Memory
from tests.releases.manual.forking_shell import Shell

NOTES = {
    "tomatoes.md": "# Tomatoes\n\nWater the tomatoes early in the morning.\n\nFeed them with [[compost]] in June.\n",
    "compost.md": "# Compost\n\nTurn the heap every week.\n\n## Worms\n\nWorms like damp cardboard.\n",
    "winter.md": "# Winter\n\nCover the compost before the frost.\n\nOrder seeds from the [[catalogue]].\n",
    "beds/peppers.md": "# Peppers\n\nWater the peppers early in the morning too. #summer\n",
}


@pytest.fixture
def garden(vault, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return vault.write(NOTES).configure()


@pytest.fixture
def memory(garden):
    with Memory(garden.root) as opened:
        yield opened


@pytest.fixture(scope="session")
def forking_shell(tmp_path_factory, token_cache):
    if not hasattr(os, "fork"):
        pytest.skip("this system cannot fork")
    started = Shell(tmp_path_factory.mktemp("shell"), token_cache)
    yield started
    started.close()


@pytest.fixture
def shell(forking_shell, garden):
    forking_shell.folder = garden.root
    return forking_shell


@pytest.fixture
def user_settings(home):
    """Writes the user's own `config.json`."""
    return lambda settings: (home / "config.json").write_text(json.dumps(settings))
