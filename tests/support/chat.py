"""Chat models for tests, all on this machine: a stand-in that does as it is told, and a real llama.cpp server."""

import json
import os
import shutil
import socket
import subprocess
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.vault import until

_ADDRESS_KEYS = {"ollama": "url"}


class Failure(NamedTuple):
    status: int
    message: str = "failed"
    headers: tuple = ()
    parameter: str | None = None


class Ending(NamedTuple):
    """A reply that ends for a reason such as `length` or `refusal`."""

    text: str
    reason: str


HANG, TRICKLE, DISCONNECT, WEB_PAGE = (object() for _ in range(4))


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        """All that the model would read."""
        return "\n".join([self.body.get("system", ""), *(one["content"] for one in self.body["messages"])])


class Server:
    origin: str

    def settings(self, provider="openai", **llm):
        """The `llm` section that chooses this server."""
        section = {_ADDRESS_KEYS.get(provider, "base_url"): self.origin + ("/v1" if provider == "openai" else "")}
        if provider == "azure_openai":
            section |= {"deployment_name": "deployed", "api_key": "azure-key"}
        section |= llm.pop(provider, {})
        return {"provider": provider, provider: section, "retries": 0, "thinking_tokens": 0} | llm

    def choose(self, provider="openai", **llm):
        """Make this server the model in the user's settings, and keep the other settings."""
        file = Path(os.environ["REMIND_LS_HOME"]) / "config.json"
        others = json.loads(file.read_text()) if file.exists() else {}
        file.write_text(json.dumps(others | {"llm": self.settings(provider, **llm)}))
        return self


class StandIn(Server):
    """Speaks OpenAI's, Anthropic's and Ollama's formats, and keeps what it is sent in `requests`."""

    def __init__(self):
        self.requests = []
        self.closing = threading.Event()
        self._script = [Failure(500, "no answer was scripted")]
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, *script):
        """One step for each request, and the last one repeats.

        A step is a dict, raw text, a `Failure`, an `Ending`, one of the constants above, or a function
        that makes one from the `Received` request.
        """
        self._script = list(script)
        return self

    def step_for(self, request):
        self.requests.append(request)
        step = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        return step(request) if callable(step) else step

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stand_in = self.server.stand_in
        step = stand_in.step_for(Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        if step is HANG:
            stand_in.closing.wait()
        elif step is TRICKLE:
            self._send(200, "", [("Content-Length", "1000000")])
            while not stand_in.closing.wait(0.02):
                self.wfile.write(b" ")
        elif step is WEB_PAGE:
            self._send(200, "<html>Welcome</html>", kind="text/html")
        elif isinstance(step, Failure):
            error = step.message if self.path == "/api/chat" else {"message": step.message, "param": step.parameter}
            self._send(step.status, json.dumps({"error": error}), step.headers)
        elif step is not DISCONNECT:
            text, reason = step if isinstance(step, Ending) else (step, "stop")
            self._send(200, json.dumps(self._reply(text if isinstance(text, str) else json.dumps(text), reason)))

    def _reply(self, text, reason):
        if self.path == "/api/chat":
            return {"message": {"role": "assistant", "content": text}, "done": True, "done_reason": reason}
        if self.path.endswith("/messages"):
            reason = {"stop": "end_turn", "length": "max_tokens"}.get(reason, reason)
            return {"type": "message", "content": [{"type": "text", "text": text}], "stop_reason": reason}
        reason = {"refusal": "content_filter"}.get(reason, reason)
        return {"choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": reason}]}

    def _send(self, status, text, headers=(), kind="application/json"):
        self.send_response(status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(text.encode())} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # The client gave up, as it should.

    def log_message(self, *_):
        pass


class Llama(Server):
    def __init__(self, program, model, log):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self._port = spare.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self._port}"
        options = f"--host 127.0.0.1 --port {self._port} --offline --no-ui -c 4096 -np 1 -t 1".split()
        self._log = log
        with open(log, "wb") as output:
            self._process = subprocess.Popen([program, "-m", model, *options], stdout=output, stderr=output)

    def is_ready(self):
        assert self._process.poll() is None, self._log.read_text(errors="replace")
        connection = HTTPConnection("127.0.0.1", self._port, timeout=5)
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()

    def close(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    """A developer's own choice of model must not reach a test."""
    for name in list(os.environ):
        if name.startswith(("LLM_PROVIDER", "OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "OLLAMA_")):
            monkeypatch.delenv(name)


@pytest.fixture
def stand_in():
    yield (server := StandIn())
    server.close()


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    """SmolLM2-135M-Instruct, which `.ci/models` installs. Keep prompts short, and assert on shape only."""
    program, model = shutil.which("llama-server"), os.environ.get("REMIND_LS_TEST_CHAT_MODEL", "")
    if not program or not os.path.isfile(model):
        give_up = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
        give_up("llama-server or its model is not installed; source .ci/models")
    server = Llama(program, model, tmp_path_factory.mktemp("llama") / "server.log")
    try:
        until(server.is_ready, 120)
        yield server
    finally:
        server.close()
