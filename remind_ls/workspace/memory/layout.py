"""The subfolders of the memory folder whose notes have a format of ours."""

from remind_ls.syntax.file_formats import NOTE_SUFFIX

EPISODES, CHANGES, CONCEPTS, SET_ASIDE = "episodes", "changes", "concepts", "consolidated"


def subfolder_of(path: str) -> str | None:
    """Which of our subfolders a note would be in, if its top folder is the memory's."""
    parts = path.split("/", 2)
    is_ours = len(parts) == 3 and parts[1] in (EPISODES, CHANGES, CONCEPTS, SET_ASIDE) and path.endswith(NOTE_SUFFIX)
    return parts[1] if is_ours else None
