"""The lines of a file that is no note, for a link such as `app.py#L5`."""

from contextlib import suppress

from remind_ls.errors import RemindError
from remind_ls.limits import read_limited
from remind_ls.text.encoding import decode
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.site_files import is_plain_path


def lines_of(view: View, path: str) -> list[str] | None:
    """None for a file that is not text. So too for an ignored one or a symlink, which a cloned note must not show."""
    text = view.text(path)
    file = view.store.files.get(path)
    workspace = view.workspace
    if text is None and file and file.present and is_plain_path(workspace.root.path, path):
        with suppress(OSError, RemindError):
            text = Text.of(decode(read_limited(workspace.locate(path), workspace.settings.compile.max_file_size))[0])
    if text is None:
        return None
    return text.lines if text.lines[-1] else text.lines[:-1]
