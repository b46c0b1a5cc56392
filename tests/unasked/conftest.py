import pytest

from remind_ls.unasked import hook
from tests.support.hooks import Chat


@pytest.fixture
def chat(vault, monkeypatch):
    """Starts conversations in the vault."""
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.setattr(hook, "_PATIENCE_SECONDS", 120)
    return lambda **options: Chat(vault.root, **options)
