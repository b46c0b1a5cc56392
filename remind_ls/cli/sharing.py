"""How the shell prints the result of `share`."""

from collections.abc import Iterator

from remind_ls.cli.terminal import Pen
from remind_ls.text.display import count
from remind_ls.verbs.session import Json


def shared(result: Json, pen: Pen) -> Iterator[str]:
    """What stays is listed only in a dry run, from which the person chooses."""
    is_dry, kept = result["dry_run"], result["kept"]
    if result["shared"]:
        yield "would go to the team:" if is_dry else "goes to the team:"
        yield from (_line(item, pen) for item in result["shared"])
    if result["pins"]:
        yield f"with {count(result['pins'], 'change')} to pins"
    if kept and is_dry:
        yield "would stay in this clone:"
        yield from (_line(item, pen) for item in kept)
    elif kept:
        yield f"kept in this clone: {count(len(kept), 'item')}, which `share --dry-run` lists"
    if not is_dry:
        later = "goes there too" if result["shares_new"] else "stays here until you share it"
        yield f"{pen(result['folder'])} is no longer hidden from git; what is remembered from now on {later}"
    elif not (result["shared"] or result["pins"] or kept):
        yield "the team has everything"


def _line(item: Json, pen: Pen) -> str:
    label = "" if item["kind"] == "note" else f"  {pen(item['label'])}"
    return f"  {item['kind']:7}  {pen(item['id'], 'magenta')}{label}"
