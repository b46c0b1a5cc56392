"""Remind's ways to choose a memory and an embedder."""

import os
import re
from pathlib import Path

from remind_ls.errors import UsageError
from remind_ls.workspace.locations import data_home
from remind_ls.workspace.workspace import Workspace

_REMOTE = ("openai", "azure_openai", "ollama")


def named_memory(name: str) -> Path | None:
    """The folder of a memory that belongs to no project, if this is a bare name rather than a file."""
    if not re.fullmatch(r"\w[\w-]{0,63}", name) or os.path.isfile(name):
        return None
    (folder := data_home() / "named" / name).mkdir(0o700, parents=True, exist_ok=True)
    return folder


def choose_embedding(workspace: Workspace, provider: str | None) -> None:
    if provider in ("local", "none"):
        workspace.config.override("search.semantic", provider == "local")
    elif provider in _REMOTE:
        workspace.listener.message("warning", f"embeddings are made on this machine, so {provider} is not used")
    elif provider is not None:
        raise UsageError(f"the embedding provider must be local or none, not {provider!r}")
