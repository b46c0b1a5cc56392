"""The errors that a caller can act on. Every message names its cause."""


class RemindError(Exception):
    """Something that was asked for could not be done."""


class UsageError(RemindError):
    """An argument is missing, unknown, of the wrong type or out of range."""


class NotFoundError(RemindError):
    """A node, snapshot or file does not exist."""


class ConflictError(RemindError):
    """Going on would overwrite somebody's work, so nothing was changed."""
