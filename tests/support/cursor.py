"""Notes with `‸` for the cursor, or two of them around a selection."""

from remind_ls.notes.actions import Selection
from remind_ls.notes.code_actions import offers
from remind_ls.text.positions import Point, Span
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.workspace.buffers.view import View


def load(vault, files):
    (path,) = (name for name, text in files.items() if isinstance(text, str) and "‸" in text)
    parts = files[path].split("‸")
    vault.save(files | {path: "".join(parts)})
    start, end = (Point(0).after("".join(some).replace("\r\n", "\n")) for some in (parts[:1], parts[:-1]))
    view = View(vault.workspace)
    return Selection(view, path, view.note(path), view.text(path), Span(start, end))


def changed(vault, at, changes):
    """Carry out changes, and return the notes that differ. None stands for one that is gone."""
    before = vault.files()
    carry_out(vault.memory._session, at.view, changes, "test")
    after = vault.files()
    return {
        name: after[name].decode() if name in after else None
        for name in before | after
        if before.get(name) != after.get(name)
    }


def titles(vault, files):
    return [action.title for action in offers(load(vault, files), lambda _: True)]


def act(vault, files, title):
    at = load(vault, files)
    action = next(one for one in offers(at, lambda _: True) if one.title.startswith(title))
    return changed(vault, at, action.plan())
