"""Which folders that messages were said in are one workspace: a clone's worktrees, and a moved folder's places."""

import os
from pathlib import Path

from remind_ls.personal.mount import PersonalMount
from remind_ls.text.lines import well_formed
from remind_ls.workspace.checkouts import checkout_of, in_main_checkout
from remind_ls.workspace.database.origin import former_places
from remind_ls.workspace.locations import find_root


def workspace_name(root: Path) -> str:
    return well_formed(str(root))


def note_worktree(personal: PersonalMount, root: Path) -> None:
    """Keep which clone a worktree is of, since nothing tells once it is removed. Call while writing."""
    main = _main_place(root)
    if main != root:
        personal.store.set(_key(workspace_name(root)), workspace_name(main))


def names_of_this_workspace(personal: PersonalMount) -> list[str]:
    """Those values of `Message.workspace` that stand for the caller's."""
    root, home = personal.caller.root, personal.caller.home
    main = _main_place(root)
    places = (root, main, *former_places(root, home), *former_places(main, home))
    own = {workspace_name(place) for place in places}
    with personal.store.reading():
        names = filter(None, personal.store.messages.workspaces())
        return [name for name in names if name in own or _main_name(personal, name) in own]


def surviving_place(personal: PersonalMount, name: str) -> str:
    """For a worktree that has been removed, the same folder of its main checkout. Any other name stays."""
    noted = None if os.path.isdir(name) else personal.store.get(_key(name))
    return str(noted) if noted and checkout_of(Path(str(noted))) else name


def _main_name(personal: PersonalMount, name: str) -> str:
    noted = None if os.path.isdir(name) else personal.store.get(_key(name))
    if noted:
        return str(noted)
    try:
        # A worktree that is gone may have been inside its main checkout, where Claude Code puts them.
        root = Path(name) if os.path.isdir(name) else find_root(Path(name)).path
    except (ValueError, OSError, RuntimeError):
        return name
    return workspace_name(_main_place(root))


def _main_place(root: Path) -> Path:
    """The same for all worktrees of a clone. Those of a bare repository have no main checkout, but share its folder."""
    checkout = checkout_of(root)
    if checkout is None or not checkout.is_linked:
        return root
    return in_main_checkout(root) or checkout.common_folder / root.relative_to(checkout.top)


def _key(name: str) -> str:
    return f"main checkout of {name}"
