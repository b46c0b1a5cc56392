"""Take one change out of a file that has been edited since."""

from remind_ls.text.diff import merge
from remind_ls.text.encoding import decode, is_text
from remind_ls.text.lines import Text


def without_change(before: bytes, after: bytes, present: bytes) -> bytes | None:
    """The `present` bytes without the change from `before` to `after`. None if later edits touch the same lines."""
    if not all(map(is_text, (before, after, present))):
        return None
    base, ours, theirs = (Text.of(decode(data)[0]).whole_lines() for data in (after, present, before))
    merged = merge(base, ours, theirs)
    return None if merged is None else decode(present)[1].encode("".join(merged))
