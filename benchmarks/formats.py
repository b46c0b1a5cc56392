"""CPU seconds to parse 1 MB of ordinary and of hostile input, and how that grows from a quarter of the size.

python -m benchmarks.formats
"""

import json
import time
from collections.abc import Callable

from remind_ls.syntax.formats.document import MalformedError
from remind_ls.syntax.formats.parser import parse_document


def repeated(piece: str, before: str = "", after: str = "") -> Callable[[int], str]:
    return lambda size: before + piece * (size // len(piece)) + after


def numbered(line: str, before: str = "") -> Callable[[int], str]:
    return lambda size: before + "".join(line.replace("NNNNNN", f"{n:06}") for n in range(size // len(line)))


RECORD = json.dumps({"id": "NNNNNN", "name": "a name of some length", "size": 12.5, "open": True})
CASES = {
    "html: prose": numbered(
        "<h2>Part NNNNNN</h2>\n<p>" + "Some <b>words</b> and <a href='x'>a link</a>. " * 6 + "</p>\n"
    ),
    "jsonl: records": numbered(RECORD + "\n"),
    "yaml: records": numbered("- id: NNNNNN\n  name: a name of some length\n  size: 12.5\n  open: true\n"),
    "toon: maps": numbered("kNNNNNN:\n  name: a name of some length\n  size: 12.5\n"),
    "html: open tags": repeated("<a "),
    "html: open quotes": repeated("<a b='"),
    "html: open comments": repeated("<!--"),
    "html: open scripts": repeated("<script></scrip"),
    "html: brackets": repeated("<"),
    "html: spaces in a tag": repeated(" ", "<a href", ">x"),
    "html: entities": repeated("&#11111111111"),
    "html: stray end tags": repeated("</p>", "<p><table>" + "<div>" * 190),
    "html: paragraphs": repeated("<p>x"),
    "html: ids": repeated("<p id=a>x"),
    "html: links on one line": repeated("<knowledge>é</knowledge>"),
    "html: deep quotes": repeated("x<br>", "<blockquote>" * 190),
    "html: deep wrappers": repeated("<li>x", "<ul>" + "<div>" * 190),
    "html: deep lists": repeated("<li>x", "<ul>" * 190),
    "html: deep formula": repeated("<mi>x</mi>", "<p><math>" + "<msqrt>" * 190),
    "html: wide header": lambda size: "<table><tr><td>" + "x" * (size // 2) + "<tr><td>y" * (size // 18),
    "json: zeros": repeated("0,", "[", "0]"),
    "json: deep zeros": repeated("0,", "[" * 199, "0" + "]" * 199),
    "json: deep maps": repeated("x", '{"a":' * 199 + '"', '"' + "}" * 199),
    "json: long key": lambda size: '{"' + "k" * (size // 2) + '":[' + "0," * (size // 4) + "0]}",
    "json: escapes": repeated("\\\\", '"', '"'),
    "json: brackets": repeated("["),
    "yaml: brackets": repeated("["),
    "yaml: deep flow": repeated("0,", "[" * 199, "]" * 199),
    "yaml: documents": repeated("--- a\n"),
    "yaml: alias bomb": numbered("kNNNNNN: &a [*b, *b]\nlNNNNNN: &b [*a, *a]\n", "b: &b x\n"),
    "yaml: digits": repeated("1", "a: ", "x"),
    "toon: quotes": repeated('"', "a: "),
    "toon: nested fields": repeated("  1\n", "[1]{" + "a{" * 150 + "a" + "}" * 151 + ":\n"),
    "toon: cells": repeated("0,", "[1]: ", "0"),
}


def seconds(kind: str, text: str) -> tuple[float, str]:
    lines, started = text.split("\n"), time.process_time()
    try:
        outcome = f"{len(parse_document(kind, lines).blocks)} nodes"
    except MalformedError:
        outcome = "refused"
    return time.process_time() - started, outcome


def main() -> None:
    for name, make in CASES.items():
        kind = name.partition(":")[0]
        (quarter, _), (whole, outcome) = seconds(kind, make(2**18)), seconds(kind, make(2**20))
        print(f"{name:26} {whole:6.2f} s  x{whole / max(quarter, 1e-3):4.1f}  {outcome}", flush=True)


if __name__ == "__main__":
    main()
