"""Ask a chat model for JSON of a given shape, within a bounded time. No error holds the key."""

import json
import re
import threading
import time
from concurrent.futures import Future, wait
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from remind_ls.errors import RemindError
from remind_ls.models.chat_providers import Endpoint, Reply, Request, RequestError, Schema, connect, sdk_for, send
from remind_ls.models.extras import how_to_install
from remind_ls.syntax.secrets.detector import redact
from remind_ls.text.lines import well_formed

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 20
_LONGEST_DETAIL = 240
_ABOUT_SCHEMA = re.compile(r"response_format|output_config|schema|structured output", re.IGNORECASE)
_ABOUT_SIZE = re.compile(r"context (?:size|length|window)|too (?:long|large)", re.IGNORECASE)
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\s*\Z", re.DOTALL)
_MEANINGS = {401: "refused the key", 403: "refused access", 404: "does not know the model or the address"}


class ModelError(RemindError):
    """Its `code` is `model-setup`, `model-unreachable`, `model-refused`, `model-too-long` or `model-answer`."""


class ChatModel:
    def __init__(self, endpoint: Endpoint, stopping: threading.Event | None = None) -> None:
        self.endpoint = endpoint
        self.name = f"{endpoint.provider}:{endpoint.model}"
        self.stopping = stopping or threading.Event()
        self._takes_schemas = True
        self._in_openais_terms = endpoint.is_openais

    def ask(self, instructions: str, text: str, schema: Schema, *, max_tokens: int = 1024) -> dict[str, Any]:
        """An object that fits the schema, or a ModelError. Hold no lock or transaction: this can take minutes.

        Bound the schema with `maxItems` and `maxLength`, or a small model goes on until it is cut off.
        """
        try:
            sdk_for(self.endpoint)
            from jsonschema import Draft202012Validator
        except ImportError as error:
            advice = f"needs the package {error.name}; {how_to_install('models')}"
            raise self._error(advice, "model-setup") from None
        # A server that enforces the schema need not show it to the model.
        instructions += f"\n\nAnswer with one JSON object of this schema:\n{json.dumps(schema, separators=(',', ':'))}"
        room = max_tokens + self.endpoint.thinking_tokens
        reply = self._with_retries(Request(well_formed(instructions), well_formed(text), schema, room))
        if reply.refused:
            raise self._error("declined to answer", "model-answer")
        if reply.cut_short:
            raise self._error(f"was cut off at {room} tokens; llm.thinking_tokens gives it more", "model-answer")
        try:
            raw = json.loads(_WRAPPING.sub("", reply.text), parse_constant=int)  # NaN is not JSON, nor an int.
            answer: dict[str, Any] = json.loads(well_formed(json.dumps(raw, ensure_ascii=False)))
        except (ValueError, RecursionError):
            raise self._error("did not answer in JSON", "model-answer") from None
        fault = next(Draft202012Validator(schema).iter_errors(answer), None)
        if fault:
            problem = f"gave an answer of the wrong shape at {fault.json_path}"
            raise self._error(problem, "model-answer", fault.message)
        return answer

    def _with_retries(self, request: Request) -> Reply:
        tries = 0
        while True:
            tries += 1
            pause = min(_FIRST_PAUSE_SECONDS * 2 ** (tries - 1), _LONGEST_PAUSE_SECONDS)
            request = request._replace(in_openais_terms=self._in_openais_terms)
            try:
                return self._once(request if self._takes_schemas else request._replace(schema=None))
            except TimeoutError:
                failure = self._error(f"did not answer within {self.endpoint.timeout:g} s", "model-unreachable")
            except RequestError as error:
                if self._takes_schemas and error.status in (400, 422) and _ABOUT_SCHEMA.search(str(error)):
                    self._takes_schemas, tries = False, tries - 1
                    continue
                if not self._in_openais_terms and error.parameter in ("max_tokens", "temperature"):
                    self._in_openais_terms, tries = True, tries - 1  # A gateway to one of OpenAI's models.
                    continue
                failure = self._explain(error)
                if re.fullmatch(r"[0-9]+(\.[0-9]+)?", error.retry_after or ""):
                    pause = float(error.retry_after or 0)
            is_passing = failure.code == "model-unreachable" and pause <= _LONGEST_PAUSE_SECONDS
            if not is_passing or tries > self.endpoint.retries or self.stopping.wait(pause):
                raise failure

    def _once(self, request: Request) -> Reply:
        """On a thread, as the SDKs' time-out is for each read, and a server that closes must not wait for one."""
        future: Future[Reply] = Future()

        def call() -> None:
            try:
                future.set_result(send(client, self.endpoint, request))
            except Exception as error:
                future.set_exception(error)

        client = connect(self.endpoint)
        with closing(client):
            deadline = time.monotonic() + self.endpoint.timeout
            threading.Thread(target=call, name="chat model", daemon=True).start()
            while not wait([future], 0.05).done:
                if self.stopping.is_set():
                    raise self._error("was not waited for, as the workspace is closing", "model-unreachable")
                if time.monotonic() > deadline:
                    raise TimeoutError
        return future.result()

    def _explain(self, error: RequestError) -> ModelError:
        status, detail = error.status, str(error)
        if status is None:
            return self._error("cannot be reached", "model-unreachable", detail)
        if status == 200:
            return self._error("failed", "model-answer", detail)
        if status == 413 or (status in (400, 500) and _ABOUT_SIZE.search(detail)):
            return self._error("cannot take so long a text", "model-too-long", detail)
        if status in (408, 409, 429) or status >= 500:
            return self._error(f"is busy or failing (HTTP {status})", "model-unreachable", detail)
        meaning = "redirects elsewhere" if status < 400 else _MEANINGS.get(status, "refused the request")
        # Providers quote part of a wrong key.
        return self._error(f"{meaning} (HTTP {status})", "model-refused", "" if status == 401 else detail)

    def _error(self, what: str, code: str, detail: str = "") -> ModelError:
        for secret in filter(None, (self.endpoint.key, urlsplit(self.endpoint.url).password)):
            detail = detail.replace(secret, "«redacted:key»")
        detail = " ".join(well_formed(redact(detail)).split())[:_LONGEST_DETAIL]
        return ModelError(f"the model {self.name} at {self.endpoint.host} {what}{detail and ': '}{detail}", code=code)
