import pytest

from remind_ls.notes.diagnostics.problems import CheckedFile
from remind_ls.notes.diagnostics.rules import RULE_BY_CODE, diagnose
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.privacy.screen import Screen
from tests.support.vault import LONG_TEXT

NOTE = f"# Year\n\n## Spring\n\n{LONG_TEXT}\n\nShort.\n\n## Autumn\n\nFirst. {LONG_TEXT}\n\n## Winter\n\nLittle.\n"


@pytest.fixture(autouse=True)
def _by_temperature(vault):
    vault.write({".remindb/temperatures.json": {"*": 0.5}})


def marked(vault):
    vault.memory.compile()
    view = View(vault.workspace)
    file = CheckedFile(view, "a.md", view.note("a.md"), Screen(vault.workspace))
    return [found.problem.node.label[:6] for found in diagnose(file, [RULE_BY_CODE["cold-node"]])]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, []), ({"tick_interval": "1m"}, []), ({"cold_threshold": 0.1}, ["Year"]), ({"decay_rate": 0.1}, ["Year"])],
)
def test_hours_of_a_server_make_a_hint_only_where_temperatures_are_set(vault, settings, expected):
    vault.write({"a.md": NOTE, ".remindb/temperatures.json": {}}).configure(temperature=settings).idle(400)
    assert marked(vault) == expected


def test_only_the_outermost_wholly_cold_text_of_some_size_is_marked(vault):
    vault.write({"a.md": NOTE}).idle(32)
    assert marked(vault) == []
    vault.idle(1)
    assert marked(vault) == ["Year"]
    vault.memory.search("short")
    assert marked(vault) == ["Step 0", "Autumn"]


def test_each_fix_silences_the_hint(vault):
    vault.write({"a.md": f"## A\n\n{LONG_TEXT}\n\n## B\n\nB. {LONG_TEXT}\n\n## C\n\nC. {LONG_TEXT}\n"}).idle(40)
    vault.memory.pin("a.md:1"), vault.memory.summarize("a.md:5"), vault.memory.keep_warm("a.md:9")
    assert marked(vault) == []
    vault.idle(40)
    assert marked(vault) == ["C"]


def test_boilerplate_does_not_count(vault):
    vault.write({f"{name}.md": LONG_TEXT for name in "abcd"}).idle(40)
    assert marked(vault) == ["Step 0"]
    assert marked(vault.write({"e.md": LONG_TEXT})) == []


def test_the_largest_are_marked_as_the_settings_say(vault):
    vault.write({"a.md": "\n\n".join(f"No {n}. {LONG_TEXT}{' more' * 50 * n}" for n in range(7))}).idle(40)
    assert marked(vault) == [f"No {n}." for n in range(2, 7)]
    assert marked(vault.configure(diagnostics={"cold_max_per_note": 1})) == ["No 6."]
    assert marked(vault.configure(diagnostics={"cold_min_tokens": 5000})) == []
    assert marked(vault.configure(diagnostics={"cold_node": "off"})) == []
    assert marked(vault.configure(temperature={"enabled": False})) == []
