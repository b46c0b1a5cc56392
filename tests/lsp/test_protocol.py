import random

import pytest

from tests.support.client import ResponseError
from tests.syntax.markdown.test_parser import FRAGMENTS

AT_A_PLACE = (
    "hover",
    "definition",
    "references",
    "completion",
    "prepareRename",
    "rename",
    "codeAction",
    "documentHighlight",
    "prepareCallHierarchy",
    "selectionRange",
)
OF_A_DOCUMENT = ("documentSymbol", "foldingRange", "documentLink", "semanticTokens/full", "codeLens", "inlayHint")


def execute(command, *arguments):
    return "workspace/executeCommand", {"command": command, "arguments": list(arguments)}


def test_every_bad_request_gets_an_error_that_names_the_cause_and_the_server_stays_up(vault, editor):
    vault.write({"a.md": "Tomato.\n", "bad.md": bytes(50)})
    client = editor()
    client.wait_for_message("bad.md was skipped: it is a binary file")
    for request, code, message in [
        (("no/such",), -32601, "no/such"),
        (("textDocument/hover",), -32602, "textDocument/hover"),
        (("textDocument/hover", {"textDocument": {"uri": "x"}, "position": "here"}), -32602, "position"),
        (("initialize", {"capabilities": {}}), -32600, "already"),
        (execute("remind.nope"), -32602, "unknown command remind.nope"),
        (execute("remind.search"), -32602, "query is missing"),
        (execute("remind.search", "tomato"), -32602, "one JSON object"),
        (execute("remind.search", {"query": "a", "jsonrpc": "2.0"}), -32602, "unknown argument 'jsonrpc'"),
        (execute("remind.search", {"query": "a", "peek": "false"}), -32602, "peek must be true or false"),
        (execute("remind.pin", {"node_id": "nope"}), -32602, "item not found: nope"),
        (execute("remind.nodeAt", {"uri": client.uri("a.md"), "position": 3}), -32602, "position must be"),
        (execute("remind.nodeAt", {"uri": "file:///no.md", "position": {"line": 0}}), -32602, "no.md"),
        (execute("remind.stats", {"workspace": 3}), -32602, "workspace must be"),
    ]:
        with pytest.raises(ResponseError, match=message) as raised:
            client.request(*request)
        assert raised.value.code == code
    client.send_bytes(b"{not json")
    with pytest.raises(ResponseError, match="not valid JSON"):
        client.reply_to(None)
    client.notify(
        "textDocument/didChange", {"textDocument": {"uri": "file:///never.md", "version": 1}, "contentChanges": []}
    )
    far = {"textDocument": {"uri": client.uri("a.md")}, "position": {"line": 99, "character": 99}}
    assert client.request("textDocument/definition", far) is None
    assert len(client.request(*execute("remind.search", {"query": "tomato \ud83d", "limit": None}))["hits"]) == 1
    assert client.request(*execute("remind.stats", []))["notes"] == 2


def test_a_cancelled_command_does_not_happen(vault, editor):
    vault.save({"a.md": "Tomato.\n"})
    with vault.workspace.exclusive():
        client = editor()
        waiting = client.ask(*execute("remind.pin", {"node_id": "a.md:1"}))
        client.notify("$/cancelRequest", {"id": waiting})
        with pytest.raises(ResponseError, match="cancelled"):
            client.reply_to(waiting)
    assert not client.node("a.md", "Tomato")["pinned"]


def test_requests_outside_the_servers_life_are_refused(editor):
    client = editor(initialize=False)
    with pytest.raises(ResponseError, match="initialize must come first"):
        client.command("stats")
    client.initialize(capabilities={}).request("shutdown")
    with pytest.raises(ResponseError, match="shut down"):
        client.command("stats")
    client.notify("exit")
    assert client.process.wait(30) == 0


def test_the_server_ends_with_its_input_even_while_it_waits(vault, editor):
    with vault.workspace.exclusive():
        client = editor()
        client.ask(*execute("remind.stats"))
        client.process.stdin.close()
        assert client.process.wait(30) == 1


@pytest.mark.parametrize("seed", range(2))
def test_any_request_at_any_place_of_any_text_gets_an_answer_or_a_reason(vault, editor, seed):
    generator = random.Random(seed)
    links = ["[[b]]", "[[b#H]]", "![[b#^i]]", "[t](b.md#h)", "[[#H]]", "[[H]]", "[t][a]", "[^1]", "[[", "](", " b "]
    pieces = FRAGMENTS + [*links, "\n# H\n", "\n## H\n", " ^i\n", " #tag ", "\n\n[a]: b.md\n", "- [ ] "] * 2
    vault.write({"a.md": "", "b.md": "# H\n\nText ^i\n\n[[a#H]] [y](a.md#h) [[a#^i]]\n"})
    (client := editor()).open("a.md")
    answered = 0
    for _ in range(60):
        client.change("a.md", 0, len(client.text("a.md")), text := "".join(generator.choices(pieces, k=30)))
        start, end = (client.position(text, at) for at in sorted(generator.choices(range(len(text) + 1), k=2)))
        params = {"position": start, "positions": [start], "range": {"start": start, "end": end}, "newName": "H"}
        params["context"] = {"diagnostics": [], "includeDeclaration": True, "triggerKind": 1}
        for method in (*AT_A_PLACE, *OF_A_DOCUMENT):
            try:
                answered += bool(client.about(method, "a.md", **params))
            except ResponseError as error:
                assert method == "rename" and error.code != -32603, text
    assert answered > 300
