"""Settings for agents and the MCP server."""

from remind_ls.syntax.names import fold
from remind_ls.syntax.secrets import credential_files
from remind_ls.syntax.secrets.detector import KINDS, SecretShape, custom_shape
from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.patterns import Patterns
from remind_ls.workspace.settings.sections.declaration import Section, setting

SUBSCRIBABLE = ("tree", "snapshots", "graph", "files", "rescan", "temperature", "logs")


def _patterns(value: object) -> tuple[Patterns, ...]:
    if not isinstance(value, list) or not all(isinstance(line, str) for line in value):
        raise ValueError("a list of gitignore patterns")
    # Case is ignored, as it is by some file systems: hiding too much is the smaller fault.
    patterns = Patterns([fold(line) for line in value]) if value else None
    if patterns and patterns.bad_lines:
        raise ValueError("a list of valid gitignore patterns")
    return (patterns,) if patterns else ()


def _kinds(value: object) -> tuple[str, ...]:
    kinds = (*KINDS, credential_files.KIND)
    if not isinstance(value, list) or not all(kind in kinds for kind in value):
        raise ValueError(f"a list out of {', '.join(kinds)}")
    return tuple(value)


def _shapes(value: object) -> tuple[SecretShape, ...]:
    if not isinstance(value, list) or not all(
        isinstance(entry, dict)
        and entry.keys() == {"kind", "pattern"}
        and all(isinstance(v, str) and v for v in entry.values())
        for entry in value
    ):
        raise ValueError("a list of objects with a kind and a pattern")
    return tuple(custom_shape(entry["kind"], entry["pattern"]) for entry in value)


def _delays(value: object) -> tuple[tuple[str, float], ...]:
    if not isinstance(value, dict) or not all(name in SUBSCRIBABLE for name in value):
        raise ValueError(f"an object with durations for any of {', '.join(SUBSCRIBABLE)}")
    return tuple((name, values.duration(delay)) for name, delay in value.items())


class Agents(Section):
    folder: str = setting("memory", values.folder_name, "Where `write` keeps new notes.", "user")
    edit_notes: bool = setting(False, values.boolean, "Let agents change, move and roll back your notes.", "user")
    exclude: tuple[Patterns, ...] = setting(
        [], _patterns, "Gitignore patterns of private notes. Every file's list counts.", adds=True
    )


class Redaction(Section):
    disable_builtin_kinds: tuple[str, ...] = setting([], _kinds, "Kinds of secret that agents may see.", "user")
    custom: tuple[SecretShape, ...] = setting(
        [],
        _shapes,
        "More secrets, each a `kind` and a regular expression `pattern`. Every file's list counts.",
        adds=True,
    )


class SessionFiles(Section):
    enabled: bool = setting(False, values.boolean, "Log each agent's calls in `.remindb/logs/`.")
    max_file_size: int = setting("10MB", values.size, "Then the file is renamed to `.1`.")


class Logging(Section):
    session_files: SessionFiles
    level: str = setting("info", values.one_of("debug", "info", "warn", "error"), "`debug`, `info`, `warn` or `error`.")
    format: str = setting("text", values.one_of("text", "json"), "`text` or `json`.")
    output_path: str | None = setting(
        None, values.text, "Append the log here, not to stderr. A workspace can name only a file in `.remindb/`."
    )
    buffer_size: int = setting(1000, values.count, "Records in `remindb://logs`.")


class Resources(Section):
    debounce: float = setting("500ms", values.duration, "The quiet time before subscribers hear of a change.")
    overrides: tuple[tuple[str, float], ...] = setting({}, _delays, "That time for single resources, by name.")


class Sessions(Section):
    flush_interval: float = setting("30s", values.interval, "How often agents' call counts are saved.")


class RescanFiles(Section):
    enabled: bool = setting(False, values.boolean, "Log each scan in `.remindb/rescan.jsonl`.")
    max_file_size: int = setting("10MB", values.size, "Then the file is renamed to `.1`.")


class ServerSettings(Section):
    logging: Logging
    resources: Resources
    sessions: Sessions
    rescan_files: RescanFiles
    transport: str | None = setting(None, values.one_of("stdio", "http"), "`stdio` or `http`; else `stdio`.", "user")
    listen: str | None = setting(None, values.text, "The address for `http`; else `127.0.0.1:7474`.", "user")
