"""What the rules keep of labelled conversations: `python -m benchmarks.consolidation [--show] [FILE...]`."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from remind_ls import Memory

CONVERSATIONS = Path(__file__).with_name("conversations")


class Said(NamedTuple):
    workspace: str
    conversation: str
    label: str
    text: str


def read(path: Path) -> Iterator[Said]:
    workspace = conversation = ""
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        label, _, text = line.partition(" ")
        if label == "==":
            workspace, conversation = text, f"line {number}"
        elif label in ("+", "~", "-"):
            yield Said(workspace, conversation, label, text.replace("\\n", "\n"))


def entries_from(said: list[Said], folder: Path) -> dict[str, list[str]]:
    """By the text of the message that they came from."""
    (home := folder / "home").mkdir()
    (home / "config.json").write_text('{"memory": {"memoryCharLimit": 99999, "userCharLimit": 99999}}')
    os.environ["REMIND_LS_HOME"] = str(home)
    memories, texts = {}, {}
    with ExitStack() as stack:
        for one in said:
            if one.workspace not in memories:
                (folder / one.workspace).mkdir()
                memories[one.workspace] = stack.enter_context(Memory(folder / one.workspace))
            recorded = memories[one.workspace].record_message("user", one.text, conversation=one.conversation)
            texts[recorded["id"]] = one.text
        changes = memories[said[0].workspace].consolidate_memory()["changes"]
    kept: dict[str, list[str]] = {}
    for change in changes:
        kept.setdefault(texts[change["message_id"]], []).append(change["content"])
    return kept


def score(path: Path, show: bool) -> None:
    said = list(read(path))
    with tempfile.TemporaryDirectory() as scratch:
        kept = entries_from(said, Path(scratch))
    wanted, unwanted = ({one.text for one in said if one.label == label} for label in "+-")
    unwanted -= {one.text for one in said if one.label != "-"}
    found, wrong = wanted & kept.keys(), unwanted & kept.keys()
    print(f"| {path.stem} | {len(found)} of {len(wanted)} | {len(wrong)} of {len(unwanted)} |")
    for verdict, texts in (("kept", found), ("WRONG", wrong), ("missed", wanted - found)) if show else ():
        for text in sorted(texts):
            print(f"  {verdict}: {kept.get(text) or text}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CONVERSATIONS.glob("*.txt")))
    parser.add_argument("--show", action="store_true", help="list the entries, and the messages that were missed")
    options = parser.parse_args()
    print("| Messages | Lasting ones kept | Passing ones kept |\n|---|---:|---:|")
    for file in options.files:
        score(file, options.show)
