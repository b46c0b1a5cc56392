import pytest

from remind_ls.search.forgotten import forgotten_notes
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from tests.support.aging import write_old

JELLY = "Boil the quinces with sugar, and strain the jelly through muslin.\n"
OLD = {"jelly.md": JELLY, "templates/jelly.md": JELLY, "果冻.md": "把榅桲加糖煮开，再用纱布过滤。\n"}
NEW = {"hedge.md": "Lay the hawthorn hedge in winter, with a billhook.\n"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I picked quinces, to boil with sugar for jelly.", ["jelly.md"]),
        ("今天把榅桲加糖煮开。", ["果冻.md"]),
        ("I picked quinces, to boil with sugar for [[jelly]].", []),
        ("Bought sugar, stamps and a new tyre for the bicycle.", []),
        ("The hawthorn hedge needs the billhook this winter.", []),
        ('"* OR', []),
    ],
)
def test_only_a_cold_unlinked_note_on_the_same_subject_is_offered(vault, text, expected):
    write_old(vault, OLD).write(NEW | {"diary.md": text}).memory.cold()
    offers = forgotten_notes(Session(vault.workspace), View(vault.workspace), "diary.md", text)
    assert [offer.node.path for offer in offers] == expected
