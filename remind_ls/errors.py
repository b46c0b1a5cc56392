"""The errors that a caller can act on. Every message names its cause."""


class RemindError(Exception):
    """Something that was asked for could not be done."""

    quotes_input = False
    """The message may quote any text that the caller chose, so hiding a private note's name would confirm a guess."""

    def __init__(self, message: str = "", *, code: str | None = None, fields: dict[str, object] | None = None) -> None:
        super().__init__(message)
        self.code = code
        """Names a refusal that a program may want to answer, such as `git-checkout`."""
        self.fields = fields or {}
        """What the refusal is about, such as its `node_id` or `file`, so that no program has to read the message."""


class UsageError(RemindError):
    """An argument is missing, unknown, of the wrong type or out of range."""


class NotFoundError(RemindError):
    """A node, snapshot or file does not exist."""


class ConflictError(RemindError):
    """Going on would overwrite somebody's work, so nothing was changed."""


def edit_notes_error(action: str, *, code: str = "edit-notes-off") -> RemindError:
    return RemindError(f"{action} needs the setting agents.edit_notes, which only the user can turn on", code=code)
