"""Obsidian's "Excluded files". They stay in the workspace, but are not searched and are suggested last."""

from collections.abc import Callable

from remind_ls.syntax.names import fold
from remind_ls.workspace.settings import obsidian
from remind_ls.workspace.workspace import Workspace

_KEY = "userIgnoreFilters"
_SECONDS_FOR_A_MATCH = 0.2


def excluded_files(workspace: Workspace) -> dict[str, int]:
    """Their ids by path. The memory folder is never among them, since hiding it in Obsidian must not end recall."""
    settings = obsidian.read_settings(workspace, "app")
    filters = settings.items(_KEY)
    if not filters:
        return {}

    def find() -> dict[str, int]:
        found: dict[str, int] = {}
        paths = workspace.store.files.paths()
        for written in filters:
            try:
                matches = _matcher(written)
                found |= {path: file for file, path in paths.items() if matches(path)}
            except (ValueError, TimeoutError):
                settings.complain(
                    f"{written!r} in {_KEY}", "the start of a path, or a /regular expression/ that is valid and quick"
                )
        return {path: file for path, file in found.items() if not workspace.mount.is_memory(path.partition("/")[0])}

    return workspace.cache.get("excluded files", (filters, workspace.store.files.names_version()), find, may_lag=True)


def _matcher(written: object) -> Callable[[str], object]:
    """As in Obsidian, case does not count."""
    if not isinstance(written, str):
        raise ValueError(written)
    text = written.strip()
    if len(text) <= 2 or text[0] != "/" or text[-1] != "/":
        start = fold(text)
        return lambda path: start and fold(path).startswith(start)
    import regex  # Unlike `re` it can be stopped, and a cloned repository may have written the pattern.

    try:
        pattern = regex.compile(text[1:-1], regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(written) from error
    return lambda path: pattern.search(path, timeout=_SECONDS_FOR_A_MATCH)
