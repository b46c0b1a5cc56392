"""Settings for chat models. They say where notes are sent, so a cloned repository can set none of them."""

from typing import Any

from remind_ls.models.default_models import USUAL_OPENAI_MODEL
from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting

PROVIDERS = ("anthropic", "openai", "azure_openai", "ollama")
_KEY = "The key itself. The variable that `api_key_env` names comes first."
_KEY_NAME = "The environment variable that holds the key."
_INGEST = "Another model for `ingest`."


def _text(default: str | None, meaning: str) -> Any:
    return setting(default, values.text, meaning, "user")


def _up_to(most: int) -> values.Reader:
    def read(value: object) -> int:
        if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value <= most:
            raise ValueError(f"a whole number from 0 to {most}")
        return value

    return read


class Anthropic(Section):
    model: str = _text("claude-sonnet-5-6", "The model.")
    ingest_model: str | None = _text(None, _INGEST)
    base_url: str = _text("https://api.anthropic.com", "The endpoint.")
    api_key: str | None = _text(None, _KEY)
    api_key_env: str = _text("ANTHROPIC_API_KEY", _KEY_NAME)


class OpenAI(Section):
    model: str = _text(USUAL_OPENAI_MODEL, "The model.")
    ingest_model: str | None = _text(None, _INGEST)
    base_url: str = _text("https://api.openai.com/v1", "The endpoint: OpenAI's, or a compatible one such as llama.cpp.")
    api_key: str | None = _text(None, _KEY)
    api_key_env: str = _text("OPENAI_API_KEY", _KEY_NAME)


class Azure(Section):
    deployment_name: str | None = _text(None, "The deployment.")
    ingest_deployment_name: str | None = _text(None, "Another deployment for `ingest`.")
    base_url: str | None = _text(None, "The resource's address.")
    api_key: str | None = _text(None, _KEY)
    api_key_env: str = _text("AZURE_OPENAI_API_KEY", _KEY_NAME)


class Ollama(Section):
    llm_model: str = _text("llama3.2", "The model.")
    ingest_model: str | None = _text(None, _INGEST)
    url: str = _text("http://localhost:11434", "Ollama's address.")


class Chat(Section):
    anthropic: Anthropic
    openai: OpenAI
    azure_openai: Azure
    ollama: Ollama
    provider: str | None = setting(
        None,
        values.one_of(*PROVIDERS, "none"),
        "`anthropic`, `openai`, `azure_openai`, `ollama` or `none`. Without one, no model is used.",
        "user",
    )
    timeout: float = setting("2m", values.interval, "The longest wait for one answer.", "user")
    retries: int = setting(2, _up_to(10), "Further tries after a time-out, an overload or a lost connection.", "user")
    thinking_tokens: int = setting(
        2048, _up_to(100_000), "Room beyond the answer, for a model that reasons before it answers.", "user"
    )
