import json

import pytest

from remind_ls import RemindError
from tests.support.seen import as_agent, seen

DATA = {
    "user": "hush1",
    "a: b": 'hush2: "x"',
    "pem": "hush3: a\n\n  hush4: b\n",
    "list": ["hush5: c", "hush6\nhush7: d", {"deep": "hush8\nhush9: e", "next": "hushA"}],
    "rows": [{"site": f"hushB{number}", "pw": f"hushC{number}"} for number in range(9)],
    "words": [f"hushD{number}" for number in range(9)],
}


@pytest.mark.parametrize("name", ["credentials.json", "config/secrets.yaml"])
def test_an_agent_sees_the_keys_of_credentials_and_no_value(vault, name):
    vault.save({name: DATA, "secrets.md": "Shared words: plain.\n", "other.json": {"user": "visible"}})
    vault.save({name: DATA | {"user": "hushE"}})
    text = seen(vault)
    assert "hush" not in text
    assert "user: «redacted:credentials_file»" in text and "next: «redacted" in text
    assert "shared words: plain." in text and "user: visible" in text
    assert as_agent(vault.workspace, "search", query="hush*")["hits"] == []
    assert vault.memory.search("hushE")["hits"]


def test_no_other_name_brings_the_values_to_light(vault, home):
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    vault.save({"credentials.json": DATA})
    (vault.root / "link.md").symlink_to("credentials.json")
    (vault.root / "link.json").symlink_to("credentials.json")
    with pytest.raises(RemindError, match="ask the user"):
        as_agent(vault.workspace, "mv", source="credentials.json", destination="plain.json")
    assert "hush" not in seen(vault)
    for link in ("link.md", "link.json"):
        (vault.root / link).unlink()
    vault.memory.mv("credentials.json", "plain.json")
    assert "hush" not in seen(vault)


def test_only_the_user_can_let_agents_see_them(vault, home):
    allowed = {"redaction": {"disable_builtin_kinds": ["credentials_file"]}}
    vault.configure(**allowed).save({"secrets.yaml": "user: hush\n"})
    assert "hush" not in seen(vault)
    (home / "config.json").write_text(json.dumps(allowed))
    assert "user: hush" in seen(vault)
