import os
import shutil

import pytest

from tests.support import data
from tests.support.chat import llama, no_model, stand_in  # noqa: F401
from tests.support.client import Client
from tests.support.personal import personal  # noqa: F401
from tests.support.vault import Vault


@pytest.fixture(scope="session")
def token_cache(tmp_path_factory):
    data.fill_token_cache(folder := tmp_path_factory.mktemp("tiktoken"))
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, token_cache):
    """Every test gets a home folder and a data folder of its own, and no network."""
    (user := tmp_path / "user").mkdir()
    for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(user))
    for name in ("NO_COLOR", "FORCE_COLOR", *(name for name in os.environ if name.startswith("REMINDB_"))):
        monkeypatch.delenv(name, raising=False)
    for name in ("CLAUDE_CONFIG_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("REMIND_LS_HOME", str(user / "remind-ls"))
    monkeypatch.setenv("REMIND_LS_OFFLINE", "1")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(token_cache))
    monkeypatch.setenv("PYTHONUTF8", "1")
    (user / "remind-ls").mkdir()
    return user / "remind-ls"


@pytest.fixture
def vault(tmp_path):
    yield (made := Vault(tmp_path / "notes"))
    made.close()


@pytest.fixture
def editor(vault, tmp_path):
    """Starts servers on the vault. One that logs a traceback fails the test."""
    clients = []
    with open(tmp_path / "server.log", "w+") as log:

        def start(*args, initialize=True, **kwargs):
            clients.append(client := Client(vault.root, stderr=log))
            return client.initialize(*args, **kwargs) if initialize else client

        yield start
        for client in clients:
            client.stop()
        log.seek(0)
        assert "Traceback" not in (logged := log.read()), logged


@pytest.fixture
def agent(vault, tmp_path):
    """Starts MCP servers on the vault, each with a client. One that logs a traceback fails the test."""
    from tests.support.agent import Agent

    agents, log = [], tmp_path / "agent.log"
    log.touch()

    def start(*arguments, root=vault.root, **options):
        agents.append(Agent(root, log, *arguments, **options))
        return agents[-1]

    start.log = log
    yield start
    for one in reversed(agents):
        one.close()
    assert "Traceback" not in (logged := log.read_text()), logged


@pytest.fixture
def shared_data():
    if not data.DATA.is_dir():
        give_up = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
        give_up(f"other people's data is not in {data.DATA}; see docs/development.md")
    return data.DATA


@pytest.fixture
def real_vault(shared_data, vault):
    def unpack(name):
        vault.root.rmdir()
        data.unpack(name, vault.root.parent).rename(vault.root)
        return vault

    return unpack


@pytest.fixture
def program():
    """Finds a program on PATH. Where it is missing the test is skipped, except in `.ci/run`."""

    def find(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip)(f"{name} is not installed")
        return path

    return find
