"""Remind's choice of an embedder. Ours is local, and belongs to search."""

from remind_ls.errors import UsageError
from remind_ls.workspace.workspace import Workspace

_REMOTE = ("openai", "azure_openai", "ollama")


def choose_embedding(workspace: Workspace, provider: str | None) -> None:
    if provider in ("local", "none"):
        workspace.config.override("search.semantic", provider == "local")
    elif provider in _REMOTE:
        workspace.listener.message("warning", f"embeddings are made on this machine, so {provider} is not used")
    elif provider is not None:
        raise UsageError(f"the embedding provider must be local or none, not {provider!r}")
