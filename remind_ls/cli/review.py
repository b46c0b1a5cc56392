"""`revisions`: what waits for review, each with its old and new text and a way to settle it."""

import argparse
import difflib
import shlex
from collections.abc import Iterable, Iterator

from remind_ls.cli.command import Command, opened, pen_for, print_result
from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.text.display import count, when
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Json

_VERB = registry.find("revisions")
_KINDS = {"summary": "summary", "write": "rewrite", "rollback": "rollback"}
_STYLES = {"-": "red", "+": "green", " ": "dim"}


def _flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keep-replacements", action="store_true", help="keep what agents replaced or deleted, and list it no more"
    )
    parser.add_argument(
        "--keep-inferred", action="store_true", help="accept what consolidation has inferred, and list it no more"
    )


def _run(options: argparse.Namespace, reporter: TerminalListener) -> int:
    keep = {"keep_replacements": options.keep_replacements, "keep_inferred": options.keep_inferred}
    with opened(options, reporter) as session:
        result = dispatch.call(session, _VERB, keep)
        pen = pen_for(session)
    lines = _kept(result, pen, **keep) if any(keep.values()) else _waiting(result, pen)
    print_result(options, result, lines)
    return 0


def _waiting(result: Json, pen: Pen) -> Iterator[str]:
    for revision in result["revisions"]:
        yield from _revision(revision, pen)
    if result["revisions"]:
        yield pen("`remind accept FILE:LINE` puts a revision into its file, and `discard` drops it", "dim")
    elif not result.keys() & {"replacements", "inferred"}:
        yield "no revisions"
    if "replacements" in result:
        yield from _replacements(result["replacements"], pen)
        yield pen("--keep-replacements takes these changes off the list", "dim")
    if "inferred" in result:
        yield from _inferences(result["inferred"], pen)
        yield pen("--keep-inferred accepts what was inferred", "dim")


def _kept(result: Json, pen: Pen, *, keep_replacements: bool, keep_inferred: bool) -> Iterator[str]:
    """The result lists what was settled just now as well as what still waits."""
    replacements, inferred = result.get("replacements", []), result.get("inferred", [])
    left = len(result["revisions"])
    if keep_replacements:
        yield from _replacements(replacements, pen)
        yield f"kept {count(len(replacements), 'change')}" if replacements else "no replaced text waits for review"
    else:
        left += len(replacements)
    if keep_inferred:
        yield from _inferences(inferred, pen)
        yield f"accepted {count(len(inferred), 'inference')}" if inferred else "no inference waits for review"
    else:
        left += len(inferred)
    if left:
        yield pen(f"`remind revisions` lists {count(left, 'other change')} to review", "dim")


def _revision(revision: Json, pen: Pen) -> Iterator[str]:
    block = revision["node"]
    kind = "proposed " * revision["proposed"] + _KINDS.get(revision["kind"], "removal")
    origin = f"{kind} by {pen(revision['author'])}, {when(revision['created_at'])}"
    yield f"{pen.place(block['file'], block['line'])}  revision {revision['id']}: {origin}"
    if revision["stale"]:  # Its block may be gone, and then only the id names it.
        yield pen(f"    stale, as its text was edited since; to drop it: remind discard {block['id']}", "yellow")
    elif revision["kind"] == "rollback" and not revision["text"]:
        yield "    it would remove the note"
    yield from _changed_lines(revision["original"], revision["text"], pen)


def _changed_lines(old: str, new: str, pen: Pen) -> Iterator[str]:
    """With a line of context on either side, and without blank lines."""
    before, after = ([line for line in text.split("\n") if line.strip()] for text in (old, new))
    for index, group in enumerate(difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(1)):
        if index:
            yield pen("      …", "dim")
        for tag, old_start, old_end, new_start, new_end in group:
            yield from _signed(" " if tag == "equal" else "-", before[old_start:old_end], pen)
            if tag != "equal":
                yield from _signed("+", after[new_start:new_end], pen)


def _replacements(replacements: list[Json], pen: Pen) -> Iterator[str]:
    for change in replacements:
        yield from _written(change, f"your text was changed by {pen(change['author'])}", pen)


def _inferences(inferred: list[Json], pen: Pen) -> Iterator[str]:
    for change in inferred:
        yield from _written(change, "inferred from your messages", pen)


def _written(change: Json, what: str, pen: Pen) -> Iterator[str]:
    """A change that is in its files already."""
    yield f"{', '.join(map(pen.place, change['files']))}  {what}, {when(change['created_at'])}"
    yield from _signed("-", change["removed"], pen)
    yield from _signed("+", change["added"], pen)
    undo = f"delete-episode {change['episode_id']}" if "episode_id" in change else f"revert {change['snapshot_id']}"
    yield pen(f"    to undo it: remind {undo} --root {shlex.quote(change['root'])}", "dim")


def _signed(sign: str, lines: Iterable[str], pen: Pen) -> Iterator[str]:
    return (pen(f"    {sign} {line}", _STYLES[sign]) for line in lines)


COMMANDS = {"revisions": Command(_VERB.summary, _run, add_flags=_flags, group=_VERB.group)}
