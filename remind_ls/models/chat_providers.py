"""One request to a chat model, through the provider's own SDK."""

import ipaddress
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from remind_ls.models.default_models import USUAL_OPENAI_MODEL

Schema = dict[str, Any]

# Ollama loads a model anew for each size of context, and a larger one takes more memory, so there are few.
_OLLAMA_CONTEXTS = (8192, 16384, 32768, 65536)
_TEMPLATE_TOKENS = 256
_LETTERS = re.compile(r"[A-Za-z ]+")


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str = field(repr=False)
    key: str | None = field(default=None, repr=False)
    timeout: float = 120
    retries: int = 2
    thinking_tokens: int = 0

    @property
    def host(self) -> str:
        """With its port, and without a login that the address may hold."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_openais(self) -> bool:
        return self.provider == "azure_openai" or self.host.endswith("api.openai.com")

    @property
    def is_loopback(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"


class Request(NamedTuple):
    instructions: str
    text: str
    schema: Schema | None
    max_tokens: int
    in_openais_terms: bool = False
    """OpenAI's reasoning models refuse `max_tokens` and a temperature. Not every other server knows the newer name."""


class Reply(NamedTuple):
    text: str
    cut_short: bool
    refused: bool


class RequestError(Exception):
    """Its text comes from the server, so it may hold anything."""

    def __init__(
        self, detail: str, status: int | None = None, retry_after: str | None = None, parameter: object = None
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.retry_after = retry_after
        self.parameter = parameter
        """The part of the request that the server names as wrong."""


def sdk_for(endpoint: Endpoint) -> Any:
    """Raises ImportError where the extra is not installed."""
    return import_module("anthropic" if endpoint.provider == "anthropic" else "openai")


def connect(endpoint: Endpoint) -> Any:
    sdk = sdk_for(endpoint)
    # A redirect or a proxy would take the notes to a place that the user did not name.
    http = sdk.DefaultHttpxClient(follow_redirects=False, trust_env=not endpoint.is_loopback)
    make = sdk.Anthropic if endpoint.provider == "anthropic" else sdk.OpenAI
    # Without a key, the SDKs look for credentials of their own. Their retries wait as long as a server says.
    key = endpoint.key or "none"
    return make(api_key=key, base_url=endpoint.url, timeout=endpoint.timeout, max_retries=0, http_client=http)


def send(client: Any, endpoint: Endpoint, request: Request) -> Reply:
    """Raises RequestError or TimeoutError."""
    with _plain_errors(sdk_for(endpoint)):
        if endpoint.provider == "anthropic":
            return _to_anthropic(client, endpoint, request)
        if endpoint.provider == "ollama":
            return _to_ollama(client, endpoint, request)
        return _to_openai(client, endpoint, request)


def _to_openai(client: Any, endpoint: Endpoint, request: Request) -> Reply:
    options: dict[str, Any] = {"max_tokens": request.max_tokens, "temperature": 0}
    if request.in_openais_terms:
        options = {"max_completion_tokens": request.max_tokens}
        # Its reasoning would be paid from the room for the answer. Other models may refuse this value.
        if endpoint.model == USUAL_OPENAI_MODEL:
            options["reasoning_effort"] = "none"
    if request.schema:
        constraint = {"name": "answer", "schema": request.schema, "strict": _is_strict(request.schema)}
        options["response_format"] = {"type": "json_schema", "json_schema": constraint}
    choice = client.chat.completions.create(model=endpoint.model, messages=_messages(request), **options).choices[0]
    refused = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
    return Reply("".join(choice.message.content or ""), choice.finish_reason == "length", refused)


def _to_ollama(client: Any, endpoint: Endpoint, request: Request) -> Reply:
    """Ollama's own interface. Its copy of OpenAI's cannot set the context, and cuts a longer prompt without a word."""
    body = {
        "model": endpoint.model,
        "messages": _messages(request),
        "stream": False,
        # These make it an error if the prompt still does not fit, as with a model that was trained on less.
        "truncate": False,
        "shift": False,
        "options": {"num_ctx": _ollama_context(request), "num_predict": request.max_tokens, "temperature": 0},
    }
    if request.schema:
        body["format"] = request.schema
    answer = client.post("/api/chat", body=body, cast_to=object)
    return Reply("".join(answer["message"]["content"]), answer.get("done_reason") == "length", refused=False)


def _ollama_context(request: Request) -> int:
    """Room for the prompt and the answer. The model's tokenizer is unknown, so the count errs on the high side."""
    prompt = request.instructions + request.text
    others = _LETTERS.sub("", prompt)
    needed = (len(prompt) - len(others)) // 3 + len(others.encode()) + _TEMPLATE_TOKENS
    if needed > _OLLAMA_CONTEXTS[-1]:
        raise RequestError(
            f"it may need {needed} tokens, and the most that is asked for is {_OLLAMA_CONTEXTS[-1]}", 413
        )
    return next((size for size in _OLLAMA_CONTEXTS if size >= needed + request.max_tokens), _OLLAMA_CONTEXTS[-1])


def _messages(request: Request) -> list[dict[str, str]]:
    return [{"role": "system", "content": request.instructions}, {"role": "user", "content": request.text}]


def _to_anthropic(client: Any, endpoint: Endpoint, request: Request) -> Reply:
    options = {}
    if request.schema:
        schema = sdk_for(endpoint).transform_schema(request.schema)
        options["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    message = client.messages.create(
        model=endpoint.model,
        system=request.instructions,
        messages=[{"role": "user", "content": request.text}],
        max_tokens=request.max_tokens,
        **options,
    )
    text = "".join(block.text for block in message.content if block.type == "text")
    cut_short = message.stop_reason in ("max_tokens", "model_context_window_exceeded")
    return Reply(text, cut_short, message.stop_reason == "refusal")


def _is_strict(schema: object) -> bool:
    """OpenAI enforces a schema only if each of its objects is closed and requires every property."""
    if isinstance(schema, list):
        return all(map(_is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        is_whole = set(schema.get("required", ())) == set(schema.get("properties", ()))
        if not is_whole or schema.get("additionalProperties") is not False:
            return False
    return all(map(_is_strict, schema.values()))


@contextmanager
def _plain_errors(sdk: Any) -> Iterator[None]:
    try:
        yield
    except sdk.APITimeoutError:
        raise TimeoutError from None
    except sdk.APIConnectionError as error:
        raise RequestError(str(error.__cause__ or error)) from None
    except sdk.APIStatusError as error:
        body = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
        detail = body.get("message", body) if isinstance(body, dict) else body
        parameter = body.get("param") if isinstance(body, dict) else None
        retry_after = error.response.headers.get("retry-after")
        raise RequestError(str(detail or ""), error.status_code, retry_after, parameter) from None
    except (sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
        # The SDKs hand over whatever came with status 200, such as a web page.
        raise RequestError("what it sent is not a chat reply; check the address", 200) from None
