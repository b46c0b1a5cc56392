"""A secret stays hidden where the block that names it is not the block that holds it."""

import json
import re

from tests.mcp.test_privacy import allow_edits, everything
from tests.mcp.test_secrets import leaks
from tests.support.seen import as_agent


def long_table(prefix):
    rows = "".join(f"| shared site number {number:<30} | {prefix}{number:03} | fine |\n" for number in range(80))
    return f"| Site | Password | Note |\n|---|---|---|\n{rows}"


def test_a_secret_in_a_later_block_than_its_name_is_hidden_now_and_in_history(vault, home, agent):
    allow_edits(home)
    lead_ins = (
        "## Wifi password\n\nzq1wifi\n\nThe shared password:\n\n```\nzq2code\n```\n\nPasswords:\n\n- mail: zqlist\n"
    )
    nested = {"secrets": {"prod": {name: f"zq{name}" for name in "abcdef"}}}
    vault.save({"open.md": long_table("zqold"), "b.md": lead_ins, "c.json": json.dumps(nested)})
    vault.save({"plain.md": long_table("seen").replace("Password", "Colour")})
    ids = [node.id for node in vault.nodes()]
    assert sum(node.type == "table" and node.path == "open.md" for node in vault.nodes()) > 2
    vault.save({"open.md": long_table("zqnew")})
    (vault.root / "b.md").unlink()

    me = agent()
    seen = everything(me, vault, ids)
    assert "shared site number 79" in seen and "seen079" in seen
    assert leaks(seen) == []

    vault.save({"open.md": long_table("zqlater"), "d.md": "**Password**\n\nzq3later\n"})
    assert me.call("MemorySearch", query="zq*") == "no results"
    toon = me.call("MemoryFetch", anchor="open.md:82").partition("format=toon)\n")[2]
    without_last = re.sub(r"\d+", lambda count: str(int(count[0]) - 1), toon.rstrip().rpartition("\n")[0], count=1)
    me.call("MemoryWrite", anchor="open.md:82", payload=without_last, apply=True)
    assert vault.read("open.md") == long_table("zqlater").rstrip().rpartition("\n")[0] + "\n"


def test_a_word_that_is_a_password_in_one_note_is_shown_in_another(vault):
    vault.save({"keys.md": "## Passwords\n\n- Apple\n- Stripe\n", "vendors.md": "# Vendors\n\n- Apple\n- Stripe\n"})
    assert "Stripe" not in str(as_agent(vault.workspace, "fetch", anchor="keys.md:3"))
    (vault.root / "keys.md").unlink()
    head = as_agent(vault.workspace, "compile")["snapshot_id"]
    assert "Stripe" not in str(as_agent(vault.workspace, "diff", from_snapshot_id=head - 1, to_snapshot_id=head))
    assert "vendors.md" in str(as_agent(vault.workspace, "search", query="Stripe"))
    assert "- Stripe" in str(as_agent(vault.workspace, "fetch", anchor="vendors.md:3"))
