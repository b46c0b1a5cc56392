import pytest

from remind_ls import UsageError
from remind_ls.notes.refactor import move
from tests.support.cursor import act


@pytest.mark.parametrize("name", ["NUL.md", "com1.notes.md", "aux /a.md", "old./a.md", "a:b.md", "why?.md"])
def test_a_name_that_windows_cannot_hold_is_refused_there(vault, monkeypatch, name):
    monkeypatch.setattr(move, "_IS_WINDOWS", True)
    with pytest.raises(UsageError, match="Windows does not allow"):
        vault.write({"a.md": "One.\n"}).memory.mv("a.md", name)
    assert vault.memory.mv("a.md", "console/com10.md")["destination"] == "console/com10.md"


@pytest.mark.parametrize(
    ("title", "file"),
    [("Con", "_Con.md"), ("aux.c", "_aux.c.md"), ("../up: a\\b?", "up a b.md"), ("a\x1b\x9b\u202eb.", "a b.md")],
)
def test_a_name_made_from_text_suits_every_system(vault, title, file):
    assert file in act(vault, {"a.md": f"# Top\n\n## ‸{title}\n\nText.\n"}, "Extract the section")


def test_a_link_to_another_machine_is_not_looked_up(vault, monkeypatch):
    asked = []
    monkeypatch.setattr("remind_ls.workspace.buffers.view.os.path.exists", lambda path: asked.append(str(path)))
    vault.write({"a.md": "[a](%5C%5Chost%5Cshare%5Ca.png) [b](%5C/host/share/b) [c](near/c.png)\n"}).memory.check()
    assert any("near" in path for path in asked) and not any("\\\\host" in path or "\\/host" in path for path in asked)
