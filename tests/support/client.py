"""An editor, as far as a language server can tell. It drives a real process over stdio.

It keeps its own copy of each open document, and converts positions without any of the server's code.
"""

import itertools
import json
import re
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

SERVER = [sys.executable, "-m", "remind_ls", "--stdio"]
CAPABILITIES = {
    "window": {"workDoneProgress": True, "showDocument": {"support": True}},
    "workspace": {
        "applyEdit": True,
        "workspaceFolders": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename", "delete"]},
        "fileOperations": {"willRename": True, "didRename": True},
        "codeLens": {"refreshSupport": True},
    },
    "textDocument": {
        "rename": {"prepareSupport": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}
RELOADING = CAPABILITIES | {"experimental": {"remind": {"changed": True, "reloads": True}}}
"""As our own clients are: the server writes a saved note, and the editor loads it again."""
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n|\n|\r")


class ResponseError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]
        self.data = error.get("data")


class Client:
    def __init__(self, root, command=SERVER, *, timeout=30, **process_options):
        self.root = Path(root)
        self.timeout = timeout
        self.encoding = "utf-16"
        self.texts, self.versions, self.diagnostics = {}, {}, {}
        self.received = []
        self.accepts_edits = True
        self.choice = None
        self.modified = set()
        self._replies = {}
        self._ids = itertools.count(1)
        self._news = threading.Condition()
        self._sending = threading.Lock()
        self._ended = False
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **process_options)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def initialize(self, folders=None, *, encoding=None, capabilities=CAPABILITIES, options=None, name="test editor"):
        uris = [Path(folder).as_uri() for folder in ([self.root] if folders is None else folders)]
        general = {"general": {"positionEncodings": [encoding]}} if encoding else {}
        params = {
            "processId": None,
            "clientInfo": {"name": name},
            "rootUri": uris[0] if uris else None,
            "workspaceFolders": [{"uri": uri, "name": "notes"} for uri in uris],
            "capabilities": capabilities | general,
            "initializationOptions": options,
        }
        self.offers = self.request("initialize", params)["capabilities"]
        self.encoding = self.offers.get("positionEncoding", "utf-16")
        self.notify("initialized", {})
        return self

    def stop(self):
        """End the server politely, and return its exit code."""
        try:
            if self.process.poll() is None:
                self.request("shutdown")
                self.notify("exit")
            return self.process.wait(self.timeout)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        try:  # noqa: SIM105
            self.process.stdin.close()
        except BrokenPipeError:
            pass

    # Messages

    def send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_bytes(self, body):
        with self._sending:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self.process.stdin.flush()

    def notify(self, method, params=None):
        self.send({"method": method} | ({} if params is None else {"params": params}))

    def ask(self, method, params=None):
        request_id = next(self._ids)
        self.send({"id": request_id, "method": method} | ({} if params is None else {"params": params}))
        return request_id

    def reply_to(self, request_id):
        self.wait(lambda: request_id in self._replies)
        reply = self._replies.pop(request_id)
        if "error" in reply:
            raise ResponseError(reply["error"])
        return reply["result"]

    def request(self, method, params=None):
        return self.reply_to(self.ask(method, params))

    def command(self, verb, **arguments):
        return self.request("workspace/executeCommand", {"command": f"remind.{verb}", "arguments": [arguments]})

    def run(self, command):
        return self.request("workspace/executeCommand", {key: command[key] for key in ("command", "arguments")})

    def wait(self, condition):
        """Wait until what the server has sent makes a condition true, and return its value."""
        with self._news:
            self._news.wait_for(lambda: self._ended or condition(), self.timeout)
            value = condition()
            assert value, f"the server {'ended' if self._ended else 'timed out'}"
            return value

    def sent(self, method):
        return [message["params"] for message in self.received if message["method"] == method]

    def wait_for_message(self, part):
        shown = lambda: self.sent("window/showMessage") + self.sent("window/logMessage")  # noqa: E731
        return self.wait(lambda: next((one["message"] for one in shown() if part in one["message"]), None))

    def wait_for_diagnostics(self, name, condition=lambda found: True):
        """The diagnostics of a document's present text, once they meet a condition."""
        uri = self.uri(name)

        def current():
            latest = self.diagnostics.get(uri)
            fresh = latest and latest.get("version") == self.versions.get(uri)
            return [latest["diagnostics"]] if fresh and condition(latest["diagnostics"]) else None

        return self.wait(current)[0]

    # Documents

    def uri(self, name):
        return name if re.match(r"[a-z]{2,}:", str(name)) else (self.root / name).as_uri()

    def name(self, uri):
        if not uri.startswith("file:"):
            return uri
        path = Path(url2pathname(urlsplit(uri).path))
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else unquote(uri)

    def text(self, name):
        uri = self.uri(name)
        return self.texts[uri] if uri in self.texts else (self.root / name).read_bytes().decode("utf-8-sig")

    def open(self, name, text=None):
        uri = self.uri(name)
        self.texts[uri], self.versions[uri] = self.text(name) if text is None else text, 1
        document = {"uri": uri, "languageId": "markdown", "version": 1, "text": self.texts[uri]}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, name, start, end, new):
        """Replace the text between two offsets."""
        uri, text = self.uri(name), self.text(name)
        span = {"start": self.position(text, start), "end": self.position(text, end)}
        self._changed(uri, text[:start] + new + text[end:], [{"range": span, "text": new}])

    def replace(self, name, old, new):
        start = self.text(name).index(old)
        self.change(name, start, start + len(old), new)

    def save(self, name):
        (self.root / name).write_bytes(self.text(name).encode())
        self.modified.discard(self.uri(name))
        self.notify("textDocument/didSave", {"textDocument": {"uri": self.uri(name)}})

    def close(self, name):
        uri = self.uri(name)
        del self.texts[uri], self.versions[uri]
        self.modified.discard(uri)
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def at(self, name, part, *, after=False):
        """The params for the middle of some text, or for just after it."""
        text = self.text(name)
        offset = text.index(part) + (len(part) if after else len(part) // 2)
        return {"textDocument": {"uri": self.uri(name)}, "position": self.position(text, offset)}

    def position(self, text, offset):
        *above, last = _LINE_END.split(text[:offset])
        codec, width = _UNITS[self.encoding]
        return {"line": len(above), "character": len(last.encode(codec, "surrogatepass")) // width}

    def offset(self, text, position):
        starts = [0, *(found.end() for found in _LINE_END.finditer(text))]
        if position["line"] >= len(starts):
            return len(text)
        line = _LINE_END.split(text[starts[position["line"]] :], maxsplit=1)[0]
        codec, width = _UNITS[self.encoding]
        return starts[position["line"]] + len(line.encode(codec)[: position["character"] * width].decode(codec))

    def slice(self, name, span):
        text = self.text(name)
        return text[self.offset(text, span["start"]) : self.offset(text, span["end"])]

    # Questions

    def definition(self, name, part):
        found = self.request("textDocument/definition", self.at(name, part))
        first = found[0] if found and isinstance(found, list) else found
        return (self.name(first["uri"]), first["range"]["start"]["line"]) if first else None

    def hover(self, name, part):
        found = self.request("textDocument/hover", self.at(name, part))
        return found and found["contents"]["value"]

    def references(self, name, part, *, declaration=False):
        """Each one's file and the text of its range."""
        params = self.at(name, part) | {"context": {"includeDeclaration": declaration}}
        found = [(self.name(one["uri"]), one["range"]) for one in self.request("textDocument/references", params)]
        return [(name, self.slice(name, span)) for name, span in found]

    def node(self, name, part):
        return self.command("nodeAt", uri=self.uri(name), position=self.at(name, part)["position"])

    def code_actions(self, name, span):
        params = {"textDocument": {"uri": self.uri(name)}, "range": span, "context": {"diagnostics": []}}
        return self.request("textDocument/codeAction", params)

    def about(self, method, name, **params):
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": self.uri(name)}} | params)

    def span(self, name, part):
        text = self.text(name)
        return {"start": self.position(text, at := text.index(part)), "end": self.position(text, at + len(part))}

    def rename(self, name, part, new):
        self.apply(self.request("textDocument/rename", self.at(name, part) | {"newName": new}))

    def complete(self, name, before):
        return self.request("textDocument/completion", self.at(name, before, after=True))["items"]

    def apply(self, edit):
        """Apply a workspace edit: to the buffer of an open document, and else to its file."""
        plain = [{"textDocument": {"uri": uri}, "edits": edits} for uri, edits in edit.get("changes", {}).items()]
        for change in edit.get("documentChanges") or plain:
            if "kind" in change:
                self._operate(change)
                continue
            uri = change["textDocument"]["uri"]
            assert change["textDocument"].get("version") in (None, self.versions.get(uri))
            name = self.name(uri)
            text = new = self.text(name)
            places = [[self.offset(text, one["range"][end]) for end in ("start", "end")] for one in change["edits"]]
            limit = len(text)
            for (start, end), one in sorted(zip(places, change["edits"], strict=True), key=lambda pair: pair[0])[::-1]:
                assert end <= limit, "edits overlap"
                new, limit = new[:start] + one["newText"] + new[end:], start
            if uri in self.texts:
                self._changed(uri, new, [{"text": new}])
            else:
                mark = b"\xef\xbb\xbf" * (self.root / name).read_bytes().startswith(b"\xef\xbb\xbf")
                (self.root / name).write_bytes(mark + new.encode())

    def _operate(self, change):
        path = self.root / self.name(change.get("uri") or change["newUri"])
        if change["kind"] == "delete":
            path.unlink()
            return
        assert change["kind"] == "create" or not path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        if change["kind"] == "create":
            path.touch()
            return
        old = self.name(change["oldUri"])
        (self.root / old).rename(path)
        if (text := self.texts.get(change["oldUri"])) is not None:
            self.close(old)
            self.open(change["newUri"], text)

    def _changed(self, uri, text, changes):
        self.texts[uri] = text
        self.modified.add(uri)
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def _reload(self, changed, removed):
        for uri in changed:
            text = Path(url2pathname(urlsplit(uri).path)).read_bytes().decode("utf-8-sig")
            self._changed(uri, text, [{"text": text}])
            self.modified.discard(uri)
        for uri in removed:
            self.close(uri)

    def _read(self):
        output, length = self.process.stdout, 0
        try:
            while line := output.readline():
                if line.lower().startswith(b"content-length"):
                    length = int(line.split(b":")[1])
                elif not line.strip():
                    self._handle(json.loads(output.read(length)))
        except BrokenPipeError:
            pass
        finally:
            with self._news:
                self._ended = True
                self._news.notify_all()

    def _handle(self, message):
        method = message.get("method")
        if method and "id" in message:
            result = {"success": True} if method == "window/showDocument" else None
            if method == "workspace/applyEdit":
                result = {"applied": self.accepts_edits}
                if self.accepts_edits:
                    self.apply(message["params"]["edit"])
            if method == "window/showMessageRequest":
                result = next((one for one in message["params"]["actions"] if one["title"] == self.choice), None)
            if method == "remind/modified":
                result = [uri for uri in message["params"]["uris"] if uri in self.modified]
            self.send({"id": message["id"], "result": result})
        if method == "remind/reload":
            self._reload(**message["params"])
        with self._news:
            if method is None:
                self._replies[message["id"]] = message
            else:
                self.received.append({"params": None} | message)
            if method == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]
            self._news.notify_all()
