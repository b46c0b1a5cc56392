"""A secret that only its name gives away reaches an agent by no way, and survives the agent's edits."""

import json

from tests.mcp.test_privacy import allow_edits, everything

# Every secret here starts with `zq`, and no other word does.
NOTE = """---
password: zqfront
---
# Shared logins, password: zq1heading

aws_secret_access_key = zq7Zk2Lw9Xv4Tb8Nc1Rd6Hs3Jf5Mg0Py7Ue2Ka9W

- **Password:** zqbold
- The shared printer's password: ask the office

```sh
DB_PASS=zqenv psql "Server=db;Password=zqconnection;"
curl -H 'Authorization: Basic zqW5uOmh1bnRlcjJ4OQ==' ftp://ann:zqftp@host
```

| Site | Password |
|---|---|
| shared mail | zqcell |
"""
DATA = {
    "db": {"host": "shared-db", "password": "zqjson"},
    "users": [{"name": f"user{number}", "password": f"zqrow{letter}"} for number, letter in enumerate("abcdef")],
    "passwords": [f"zqitem{letter}" for letter in "abcdef"],
    "env": [{"name": "DB_PASSWORD", "value": "zqpair"}, *({"name": f"A{n}", "value": "on"} for n in range(5))],
}


def leaks(seen):
    return [line for line in seen.split("\n") if "zq" in line.lower()]


def test_named_secrets_are_nowhere_and_cannot_be_searched_for(vault, home, agent):
    allow_edits(home)
    files = {"open.md": NOTE, "app.json": json.dumps(DATA), "app.yaml": "db:\n  api_key: |\n    zqblock\n    zqmore\n"}
    vault.save(files | {"page.html": "<table><tr><th>Site<th>Password<tr><td>mail<td>zqhtml</table>"})
    ids = [node.id for node in vault.nodes()]
    vault.save({name: text.replace("zq", "zqnew") for name, text in files.items()})
    assert vault.memory.search("zqnewjson", peek=True)["hits"]

    me = agent()
    seen = everything(me, vault, ids)
    assert "password: ask the office" in seen and "host: shared-db" in seen and "shared mail" in seen
    assert leaks(seen) == []
    for query in ("zq*", "zqnewbold", "zqnewrowa", "zqnewcel", '"password zqnewjson"', "zqnewfront", "zqhtml"):
        assert me.call("MemorySearch", query=query) == "no results"


def test_an_edit_gets_named_secrets_back(vault, home, agent):
    allow_edits(home)
    rows = "".join(f"| {name:<30} | zq{name:<30} |\n" for name in "abc")
    table = f"| Site         | Password     |\n|---|---|\n{rows}"
    vault.save({"a.md": f"- Old words\n- password: zqone\n- password: zqtwo\n\n{table}"})
    me = agent()
    shown = me.call("MemoryFetch", anchor="a.md:1").partition(")\n")[2].rstrip("\n")
    me.call("MemoryWrite", anchor="a.md:1", payload=shown.replace("Old", "New"), apply=True)
    assert vault.read("a.md") == f"- New words\n- password: zqone\n- password: zqtwo\n\n{table}"

    toon = me.call("MemoryFetch", anchor="a.md:5").partition("format=toon)\n")[2]
    exposing = toon.replace("Password", "Colour")
    assert "would replace a secret" in me.refused("MemoryWrite", anchor="a.md:5", payload=exposing, apply=True)
    me.call("MemoryWrite", anchor="a.md:5", payload=toon.replace("Site", "Service"), apply=True)
    assert vault.read("a.md").endswith(f"| Service | Password |\n| --- | --- |\n{rows}")


def test_episodes_show_no_named_secret(vault, agent):
    metadata = {"db": {"password": "zqone"}, "passwords": {"ann": "zqtwo"}, "api_keys": ["zqthree"], "pin": 48151623}
    made = vault.memory.remember("Redis runs with password: Zq7Hunter", episode_type="fact", metadata=metadata)
    vault.memory.consolidate()
    me = agent()
    seen = me.call("recall", query="redis") + me.call("inspect", show_episodes=True) + me.call("entities")
    seen += everything(me, vault, [node.id for node in vault.nodes()])
    assert "Redis runs with password: «redacted:password»" in seen
    assert leaks(seen) == [] and "48151623" not in seen
    assert "Redis" not in me.call("recall", query="Zq7Hunter")
    me.call(
        "update_episode", episode_id=made["id"], content="Redis runs with password: «redacted:password»\nOn port 1."
    )
    assert "password: Zq7Hunter\n> On port 1." in vault.read(made["file"])
