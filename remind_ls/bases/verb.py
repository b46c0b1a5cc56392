"""The verb `base`. The language, and its parser library, are loaded only when a base is run."""

import re
from datetime import datetime

from remind_ls.bases.blocks import BASE_SUFFIX, BaseText, base_block_at, base_blocks, is_base
from remind_ls.bases.results import BaseResult
from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.limits import LimitError, read_limited
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.names import fold, name_key
from remind_ls.text.display import some_of
from remind_ls.text.encoding import decode
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View

_LARGEST = 2**18
_SECONDS = 5.0
_SECONDS_FOR_A_FILE = 0.001
_NAMED = re.compile(r"(?P<file>.+?\.base)#(?P<view>.*)|(?P<note>.+):(?P<line>\d{1,9})", re.IGNORECASE)


@verb(group="find", effect=Effect.READS, for_agents=True, screens_input=True)
def base(
    session: Session,
    file: str | None = None,
    *,
    view: str | None = None,
    this: str | None = None,
    text: str | None = None,
) -> BaseResult:
    """Run an Obsidian base, and list its rows.

    file: a `.base` file, a note with a `base` code block, or NOTE:LINE for one of several blocks
    view: the name of a view, if not the first
    this: the note that `this` means, if not the file that holds the base
    text: a base's YAML, instead of a file
    """
    if (file is None) == (text is None):
        raise UsageError("give either the file of a base or its text")
    with session.reading():
        if file is None:
            source, own = BaseText(text or "", "text"), ""
        else:
            source, named_view = _find_base(session, file)
            own, view = source.file, view or named_view
        return run_base(session, source, view, _visible(session, this) if this else own)


def run_base(
    session: Session, source: BaseText, view: str | None, this: str, seconds: float | None = None
) -> BaseResult:
    """Call while `reading`. `this` is a path, or empty if there is no such note."""
    from remind_ls.bases.budget import Budget
    from remind_ls.bases.definition import read_definition
    from remind_ls.bases.table import ViewRun
    from remind_ls.bases.vault import Vault

    if len(source.text) > _LARGEST:
        raise LimitError(f"{source.file}: the base has over {_LARGEST:,} characters")
    definition = read_definition(source, view)
    vault = Vault(session, this)
    budget = Budget(seconds or _SECONDS + _SECONDS_FOR_A_FILE * len(vault.paths))
    return ViewRun(definition, vault, budget, datetime.fromtimestamp(session.workspace.clock.now())).run()


def read_base(session: Session, path: str) -> BaseText:
    try:
        text, _ = decode(read_limited(session.workspace.locate(session.path_of(path)), _LARGEST))
    except (OSError, RemindError) as error:
        raise RemindError(f"cannot read {path}: {error.strerror if isinstance(error, OSError) else error}") from None
    return BaseText(session.screen.text_in(path, text), path)


def _find_base(session: Session, name: str) -> tuple[BaseText, str | None]:
    """With the view, if the name has one as a link does."""
    name = name.removeprefix("!").removeprefix("[[").removesuffix("]]") if name.endswith("]]") else name
    parts = _NAMED.fullmatch(name)
    name = parts["file"] or parts["note"] if parts else name
    path = _base_named(session, name) or _visible(session, name)
    if is_base(path):
        return read_base(session, path), parts["view"] if parts else None
    note = View(session.workspace).note(path) if is_note(path) else None
    if note is None:
        raise UsageError(f"{name} is neither a {BASE_SUFFIX} file nor a note")
    line = parts["line"] if parts else None
    block = base_block_at(note, path, int(line) - 1) if line else next(base_blocks(note, path), None)
    if block is None:
        where = f" at line {line}" if line else ""
        raise NotFoundError(f"{path} has no base code block{where}; Dataview's are not supported", code="no-base")
    return block._replace(text=session.screen.text_in(path, block.text)), None


def _base_named(session: Session, name: str) -> str | None:
    """By its path or the end of that, with or without its suffix."""
    spelled = name if is_base(name) else name + BASE_SUFFIX
    paths = [path for _, _, path in session.store.files.named(name_key(spelled), ["file"])]
    paths = sorted(path for path in paths if not session.screen.hides(path))
    exact = session.path_of(spelled)
    if exact in paths:
        return exact
    fitting = [path for path in paths if fold(f"/{path}").endswith(fold(f"/{spelled}"))]
    if len(fitting) > 1:
        raise UsageError(f"{name} could be {some_of(fitting)}; give its path")
    return fitting[0] if fitting else None


def _visible(session: Session, name: str) -> str:
    path = find_file(session, name)
    row = session.store.files.get(path)
    if not (row and row.present) or session.screen.hides(path):
        raise NotFoundError(f"{name} is not in the workspace", code="no-file")
    return path
