"""Random text, edits and positions. Every request must get a reply, and none may be an internal error."""

import random

import pytest

from remind_ls import RemindError
from remind_ls.syntax.markdown.destinations import markdown_destination, wiki_destination
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.secrets.detector import redact
from remind_ls.text.lines import Text
from tests.support.client import ResponseError
from tests.support.data import LONG_RUN

SEEDS = range(30 if LONG_RUN else 2)
PIECES = [
    *"[]()<>|#^!*_`~\\\"'=;:%$-+&{}/. \t\n\r",
    *("[[", "]]", "![[", "](", "[^", "]:", "\n\n", "\r\n", "\n- ", "\n1. ", "\n> ", "\n# ", "\n---\n", "```", "- [ ] "),
    *("| a | b |\n|---|---|\n", "<!--", "-->", "%%", "<a href=", "; w=", "; id=", "; source=", "%20", "%ff", "../"),
    *("a", "b", "b.md", "Top", "#tag", " ^id", "tool:redis", "aliases: ", "tags: ", "http://x", "A_KEY=", "1e999"),
    *("é", "e\u0301", "北京", "😀", "\u2028", "\x0c", "\u00a0", "\ufeff", "\x1b[31m", "İ", "ß"),
]
QUERY_PIECES = [*PIECES, " AND ", " OR ", " NOT ", "NEAR(", "path:", "tag:", "type:", "is:", "is:cold", ", 5)", "\0"]
AT_A_POSITION = ("definition", "hover", "completion", "documentHighlight", "prepareRename", "prepareCallHierarchy")
OF_A_DOCUMENT = ("documentSymbol", "foldingRange", "documentLink", "codeLens", "semanticTokens/full")
INTERNAL_ERROR = -32603


def jumble(chance, most, pieces=PIECES):
    return "".join(chance.choices(pieces, k=chance.randrange(most)))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_parses_and_keeps_its_words(seed):
    chance = random.Random(seed)
    for _ in range(1000):
        text = jumble(chance, 60)
        note = parse(lines := Text.of(text).lines)
        assert all(note.span_of(one.block, one.link.target).end.line < len(lines) for one in note.links), text
        assert "".join(block.text for block in note.blocks).count("北京") == text.count("北京"), text
        assert wiki_destination(text).wiki and not markdown_destination(text).wiki
        assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_query_is_answered_or_refused_as_bad_usage(vault, seed):
    chance = random.Random(seed)
    vault.save({f"n{n}.md": jumble(chance, 300) for n in range(10)})
    for _ in range(400):
        query = jumble(chance, 10, QUERY_PIECES)
        try:
            scores = [hit["score"] for hit in vault.memory.search(query, peek=True)["hits"]]
        except RemindError as error:
            assert type(error).__name__ == "UsageError", query
        else:
            assert scores == sorted(scores, reverse=True), query


@pytest.mark.parametrize("seed", SEEDS)
def test_every_handler_answers_at_any_position_after_any_edit(vault, editor, seed):
    chance = random.Random(seed)
    vault.write({"a.md": jumble(chance, 150), "b.md": "# Top\n\nText ^id\n\n[[a]]\n"})
    client = editor(encoding=chance.choice(["utf-8", "utf-16", "utf-32"]))
    client.open("a.md")
    document = {"textDocument": {"uri": client.uri("a.md")}}

    def position():
        text = client.text("a.md")
        if chance.random() < 0.85:
            return client.position(text, chance.randrange(len(text) + 1))
        return {"line": chance.choice([0, 1, 10**6, 2**31 - 1]), "character": chance.choice([1, 3, 999, 2**31 - 1])}

    def answer(method, params):
        try:
            return client.request(method, params)
        except ResponseError as error:
            assert error.code != INTERNAL_ERROR, (error, method, params, client.text("a.md"))
            return None

    for _ in range(60):
        text = client.text("a.md")
        start = chance.randrange(len(text) + 1)
        end = min(start + chance.choice([0, 0, 1, 20]), len(text))
        if "\r\n" not in (text[start - 1 : start + 1], text[end - 1 : end + 1]):
            client.change("a.md", start, end, jumble(chance, 8))
        at, span = document | {"position": position()}, {"start": position(), "end": position()}
        for method in AT_A_POSITION:
            found = answer(f"textDocument/{method}", at)
            if method == "completion" and found and found["items"]:
                answer("completionItem/resolve", chance.choice(found["items"]))
        answer("textDocument/references", at | {"context": {"includeDeclaration": True}})
        answer("textDocument/rename", at | {"newName": jumble(chance, 4)})
        answer("textDocument/selectionRange", document | {"positions": [position()]})
        answer("textDocument/inlayHint", document | {"range": span})
        answer(f"textDocument/{chance.choice(OF_A_DOCUMENT)}", document)
        answer("workspace/symbol", {"query": jumble(chance, 4)})
        for action in (
            answer("textDocument/codeAction", document | {"range": span, "context": {"diagnostics": []}}) or ()
        ):
            if "data" in action:
                answer("codeAction/resolve", action)
        if chance.random() < 0.1:
            client.save("a.md")
    assert client.command("doctor")["status"] == "pass"
