import json
import shutil
import subprocess
import sys

from tests.support.data import REPOSITORY

TOKEN = "ghp_" + "zq7w" * 9
# It reads every note, and knows nothing of privacy.
NEW_VERB = '''
"""Long blocks."""

from typing import TypedDict

from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Session


class LongBlock(TypedDict):
    file: str
    text: str
    """As the note has it."""


class LongBlocksResult(TypedDict):
    blocks: list[LongBlock]


@verb(group="find", effect=Effect.READS, for_agents=True)
def long_blocks(session: Session, *, at_least: int = 200) -> LongBlocksResult:
    """List the long blocks.

    at_least: the fewest characters
    """
    with session.reading() as store:
        nodes = [node for node in store.nodes.live() if len(node.content) >= at_least]
    return {"blocks": [{"file": node.path, "text": node.content} for node in nodes]}
'''


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_one_new_file_and_the_generator_give_a_verb_to_every_front_end(vault, editor, agent, tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    for folder in ("remind_ls", "scripts", "docs", "vscode-client/src"):
        shutil.copytree(REPOSITORY / folder, checkout / folder)
    for file in ("pyproject.toml", "vscode-client/package.json"):
        shutil.copy(REPOSITORY / file, checkout / file)
    (checkout / "remind_ls/nodes/long_blocks.py").write_text(NEW_VERB, "utf-8")
    monkeypatch.chdir(checkout)
    monkeypatch.setenv("PYTHONPATH", str(checkout))
    python("scripts/generate.py")

    public, private = (
        f"Short.\n\nDeploy with {TOKEN} today.\n",
        "---\nprivate: true\n---\nA long and private thought.\n",
    )
    vault.write({"a.md": public, "b.md": private})
    blocks = [
        {"file": "a.md", "text": f"Deploy with {TOKEN} today."},
        {"file": "b.md", "text": "A long and private thought."},
    ]
    assert json.loads(vault.shell("long-blocks", "--at-least", 25, "--json").stdout) == {"blocks": blocks}
    assert "    text: A long and private thought.\n" in vault.shell("long-blocks", "--at-least", 25).stdout
    assert "the fewest characters" in vault.shell("help", "long-blocks").stdout
    assert editor().command("longBlocks", at_least=25) == {"blocks": blocks}
    program = "import json, remind_ls; print(json.dumps(remind_ls.Memory('.').long_blocks(at_least=25)))"
    assert json.loads(python("-c", program, cwd=vault.root)) == {"blocks": blocks}

    me = agent()
    schema = {"type": "integer", "default": 200, "description": "the fewest characters"}
    assert me.tools()["long_blocks"].input_schema["properties"]["at_least"] == schema
    (shown,) = json.loads(me.call("long_blocks", at_least=25))["blocks"]
    assert shown["text"].startswith("Deploy with ") and TOKEN not in shown["text"]
    assert "at_least must be a whole number" in me.refused("long_blocks", at_least="many")

    for path, part in {
        "remind_ls/api/memory.py": "def long_blocks(self, *, at_least: int = 200) -> LongBlocksResult:",
        "vscode-client/src/verbs.ts": "  /** As the note has it. */\n  text: string;",
        "docs/reference/verbs.md": "- `at_least`: integer (`200`); the fewest characters",
    }.items():
        assert part in (checkout / path).read_text("utf-8")
