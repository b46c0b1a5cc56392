import gc
import weakref

from remind_ls.syntax.markdown.destinations import wiki_destination
from remind_ls.workspace.buffers.view import View


def test_a_view_is_freed_without_a_collection(vault):
    vault.save({"a.md": "[[b]]\n", "b.md": "# B\n"})
    view = View(vault.workspace)
    assert view.resolve(wiki_destination("b#B"), "a.md").place.name == "B"
    gc.disable()
    try:
        kept = weakref.ref(view)
        del view
        assert kept() is None
    finally:
        gc.enable()
