"""The chat model that the user chose, if any. An argument comes before the environment, and that before a file."""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from remind_ls.errors import UsageError
from remind_ls.models.chat import ChatModel, ModelError
from remind_ls.models.chat_providers import Endpoint, Schema
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.settings.schema import DEFINITIONS
from remind_ls.workspace.settings.sections.models import PROVIDERS
from remind_ls.workspace.workspace import Workspace

VARIABLES = {
    "anthropic.base_url": "ANTHROPIC_BASE_URL",
    "anthropic.ingest_model": "ANTHROPIC_INGEST_MODEL",
    "openai.base_url": "OPENAI_BASE_URL",
    "openai.ingest_model": "OPENAI_INGEST_MODEL",
    "azure_openai.base_url": "AZURE_OPENAI_API_BASE_URL",
    "azure_openai.deployment_name": "AZURE_OPENAI_DEPLOYMENT_NAME",
    "azure_openai.ingest_deployment_name": "AZURE_OPENAI_INGEST_DEPLOYMENT_NAME",
    "ollama.url": "OLLAMA_URL",
    "ollama.llm_model": "OLLAMA_LLM_MODEL",
    "ollama.ingest_model": "OLLAMA_INGEST_MODEL",
}
# Each provider's names for its address, its model and its model for `ingest`.
_NAMES = {
    "anthropic": ("base_url", "model", "ingest_model"),
    "openai": ("base_url", "model", "ingest_model"),
    "azure_openai": ("base_url", "deployment_name", "ingest_deployment_name"),
    "ollama": ("url", "llm_model", "ingest_model"),
}


class ScreenedModel(ChatModel):
    """Secrets are taken out of all that it is asked. Its callers leave out what `screen.hides`.

    That holds for a model on this machine too, since a local address may be a tunnel or a proxy.
    """

    def __init__(self, endpoint: Endpoint, workspace: Workspace) -> None:
        super().__init__(endpoint, workspace.background.stopping)
        self.screen = Screen(workspace, guarded=True)

    def ask(self, instructions: str, text: str, schema: Schema, *, max_tokens: int = 1024) -> dict[str, Any]:
        return super().ask(self.screen.text(instructions), self.screen.text(text), schema, max_tokens=max_tokens)


def choose_model(workspace: Workspace, provider: str | None = None, **sections: Mapping[str, object] | None) -> None:
    """Apply `--llm`, or arguments such as `openai={"base_url": ...}`, for as long as the workspace is open."""
    if provider is not None:
        workspace.config.override("llm.provider", provider)
    for section, given in sections.items():
        if section not in PROVIDERS or not isinstance(given, Mapping | None):
            raise UsageError(f"{section} must be one of {', '.join(PROVIDERS)}, with a dict of its settings")
        for name, value in (given or {}).items():
            key = f"llm.{section}.{name}"
            if key not in DEFINITIONS and not name.startswith("embedding_"):
                known = [defined.rpartition(".")[2] for defined in DEFINITIONS if defined.startswith(f"llm.{section}.")]
                raise UsageError(f"{section} has no setting {name!r}; it has {', '.join(known)}")
            if key in DEFINITIONS and value is not None:
                if not isinstance(value, str):  # Said here, so that the value is not quoted.
                    raise UsageError(f"{key} must be a string")
                workspace.config.override(key, value)
    workspace.reload_settings()


def chat_model(workspace: Workspace, *, for_ingest: bool = False) -> ScreenedModel | None:
    """None unless the user chose a provider. Raises if that choice cannot work. Get one for each task."""
    provider = _provider(workspace)
    if provider is None:
        return None
    address, usual, ingest = (f"{provider}.{name}" for name in _NAMES[provider])
    model = (for_ingest and _value(workspace, ingest)) or _value(workspace, usual)
    url = _value(workspace, address)
    if not model or not url:
        missing = address if model else usual
        raise _unusable(f"the provider {provider} needs the setting llm.{missing}")
    url = _full_url(provider, url, address)
    llm = workspace.settings.llm
    key = None if provider == "ollama" else _key(workspace, provider, url)
    return ScreenedModel(Endpoint(provider, model, url, key, llm.timeout, llm.retries, llm.thinking_tokens), workspace)


def _provider(workspace: Workspace) -> str | None:
    chosen = workspace.settings.llm.provider
    variable = os.environ.get("LLM_PROVIDER", "").strip().lower()
    # Other programs read that variable too, so it cannot undo a `none`, and a strange value stops nothing.
    if variable and chosen != "none" and not workspace.config.is_overridden("llm.provider"):
        if variable in (*PROVIDERS, "none"):
            chosen = variable
        else:
            workspace.report_once("warning", [f"LLM_PROVIDER is ignored, as it is not one of {', '.join(PROVIDERS)}"])
    return None if chosen == "none" else chosen


def _value(workspace: Workspace, key: str, variable: str = "") -> str:
    section, name = key.split(".")
    stored = getattr(getattr(workspace.settings.llm, section), name) or ""
    is_argument = workspace.config.is_overridden(f"llm.{key}")
    return (stored if is_argument else os.environ.get(variable or VARIABLES.get(key, "")) or stored).strip()


def _key(workspace: Workspace, provider: str, url: str) -> str | None:
    variable = _value(workspace, f"{provider}.api_key_env")
    key = _value(workspace, f"{provider}.api_key", variable)
    if not key and (provider == "azure_openai" or url == DEFINITIONS[f"llm.{provider}.base_url"].default):
        # A key may have been put where its variable's name belongs.
        name = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) else "the variable that api_key_env names"
        raise _unusable(f"the provider {provider} needs a key: set {name}, or llm.{provider}.api_key")
    if not re.fullmatch(r"[ -~]*", key):
        raise _unusable(f"the key for {provider} holds a line break or a character that is not ASCII")
    return key or None


def _full_url(provider: str, given: str, key: str) -> str:
    url = given.rstrip("/")
    try:
        parts = urlsplit(url)
        is_good = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_good = False
    if not is_good:
        raise _unusable(f"llm.{key} or {VARIABLES[key]} must be an address that starts with http:// or https://")
    if provider == "azure_openai":
        return url.removesuffix("/v1").removesuffix("/openai") + "/openai/v1"
    return url.removesuffix("/v1") if provider == "ollama" else url


def _unusable(problem: str) -> ModelError:
    return ModelError(problem, code="model-setup")
