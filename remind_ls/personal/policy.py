"""What the settings allow in one workspace. `context` imports this, so it must import little."""

import os
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from remind_ls.errors import RemindError
from remind_ls.personal import files
from remind_ls.personal.files import Target
from remind_ls.personal.safety import LOOSE_SHAPES
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.secrets.detector import BUILT_IN, Shape, custom_shape
from remind_ls.workspace.locations import personal_folder
from remind_ls.workspace.settings.files import conflict_copies, read_settings_file

if TYPE_CHECKING:
    from remind_ls.workspace.settings.config import Config

_LIMITS: dict[Target, tuple[str, int]] = {"memory": ("memoryCharLimit", 2200), "user": ("userCharLimit", 1375)}
_NOTES = (*files.NAMES.values(), files.ARCHIVE)
# Sections that cannot bear on personal memory.
_UNRELATED = {
    *("$schema", "budgets", "compile", "formats", "temperature", "rescan", "search", "server", "episodes", "llm"),
    *("links", "notes", "daily", "display", "diagnostics"),
}


class Policy(NamedTuple):
    enabled: bool
    opted_out: bool
    """This workspace itself says no, so nothing said in it is recorded either."""
    limits: dict[Target, int]
    shapes: tuple[Shape, ...] = (*BUILT_IN, *LOOSE_SHAPES)
    excluded: tuple[str, ...] = ()
    """The personal notes that `agents.exclude` makes private."""
    privacy_error: str | None = None
    """A fault in the settings because of which a refusal or a secret may not be known."""

    def require_certain(self) -> None:
        if self.privacy_error:
            raise RemindError(f"personal memory waits until the user mends this: {self.privacy_error}")

    def require_enabled(self) -> None:
        if not self.enabled:
            where = " in this workspace" if self.opted_out else ""
            raise RemindError(f"personal memory is off{where}: the setting memory.enabled is false")

    def hides(self, name: str, text: str) -> bool:
        return name in self.excluded or says_private(text)


def policy_of(here: "Config", own: "Config") -> Policy:
    """From the settings of the caller's workspace, and those of the personal one."""
    from remind_ls.syntax.names import fold
    from remind_ls.workspace.privacy.nested_workspaces import outer_configs

    outer = outer_configs(here)
    local, general = here.settings, own.settings
    privacy_errors = [
        *here.privacy_errors,
        *own.privacy_errors,
        *(one for one in here.problems if ": memory.enabled must" in one),
    ]
    privacy_errors += (privacy_error for config in outer for privacy_error in config.privacy_errors)
    allowed = general.redaction.disable_builtin_kinds
    custom = dict.fromkeys(shape for config in (own, here, *outer) for shape in config.settings.redaction.custom)
    return Policy(
        all(local.memory.enabled) and all(general.memory.enabled),
        local.memory.enabled.count(False) > general.memory.enabled.count(False),
        {"memory": general.memory.memoryCharLimit, "user": general.memory.userCharLimit},
        (*(one for one in BUILT_IN if one.kind not in allowed), *custom, *LOOSE_SHAPES),
        tuple(name for name in _NOTES if any(patterns.verdict(fold(name)) for patterns in general.agents.exclude)),
        next(iter(privacy_errors), None),
    )


def read_policy(root: Path, home: Path, warn: Callable[[str], None] = lambda _: None) -> Policy:
    """For a process that has no settings loaded. Loading them takes longer than all the rest of `context`."""
    if (policy := plain_policy(root, home)) is not None:
        return policy
    from remind_ls.workspace.settings.config import Config

    here, own = Config(root, home), Config(personal_folder(home), home)
    here.reload()
    own.reload()
    for problem in here.problems:
        if ": memory." in problem:
            warn(problem)
    return policy_of(here, own)


def plain_policy(root: Path, home: Path) -> Policy | None:
    """What `policy_of` would give, or None where the files hold anything but the plainest settings."""
    folder = personal_folder(home)
    try:
        user = _document(home / "config.json", home)
        by_root = user.pop("workspaces", {})
        if not isinstance(by_root, dict) or not all(isinstance(one, dict) for one in by_root.values()):
            return None
        mine = {Path(os.path.expanduser(path)).resolve(): given for path, given in reversed(by_root.items())}
        if folder in mine or _document(folder / ".remindb" / "config.json", home):
            return None
        if any(above in mine or os.path.exists(above / ".remindb") for above in root.parents):
            return None
        layers = [user, _document(root / ".remindb" / "config.json", home), mine.get(root, {})]
        layers = list(map(_undotted, layers))
        general, *local = map(_memory_section, layers)
        allowed = _allowed_kinds(layers[0].get("redaction"))
        custom = [shape for layer in layers for shape in _custom_shapes(layer.get("redaction", {}))]
    except (OSError, ValueError, RecursionError, RemindError):
        return None
    limits = {target: general.get(key, default) for target, (key, default) in _LIMITS.items()}
    if not all(type(limit) is int and 50 <= limit <= 1_000_000 for limit in limits.values()):
        return None
    opted_out = any(section.get("enabled") is False for section in local)
    enabled = general.get("enabled") is not False and not opted_out
    return Policy(
        enabled, opted_out, limits, (*(one for one in BUILT_IN if one.kind not in allowed), *custom, *LOOSE_SHAPES)
    )


def _document(path: Path, home: Path) -> dict[str, Any]:
    if conflict_copies(path):
        raise ValueError
    return read_settings_file(path, home).document


def _undotted(document: dict[str, Any]) -> dict[str, Any]:
    """`{"memory.enabled": false}` as sections. Which of two spellings of one setting wins is not decided here."""
    sections = {key: dict(one) if isinstance(one, dict) else one for key, one in document.items() if "." not in key}
    for key, value in document.items():
        name, dot, rest = key.partition(".")
        if dot:
            if not isinstance(section := sections.setdefault(name, {}), dict) or rest in section:
                raise ValueError
            section[rest] = value
    return sections


def _allowed_kinds(redaction: object) -> list[str]:
    """Takes them out of the user's own section. In any other, they are left for the full reading to judge."""
    kinds = redaction.pop("disable_builtin_kinds", []) if isinstance(redaction, dict) else []
    if not isinstance(kinds, list) or not all(any(kind == one.kind for one in BUILT_IN) for kind in kinds):
        raise ValueError
    return kinds


def _memory_section(document: dict[str, Any]) -> dict[str, Any]:
    memory, agents = document.get("memory", {}), document.get("agents", {})
    if (
        document.keys() - _UNRELATED - {"memory", "agents", "redaction"}
        or not isinstance(memory, dict)
        or not isinstance(memory.get("enabled", True), bool)
        or not isinstance(agents, dict)
        or not all(_is_beside_the_point(key, value) for key, value in agents.items())
    ):
        raise ValueError
    return memory


def _is_beside_the_point(key: str, value: object) -> bool:
    """Whether a setting of `agents` is surely valid, and surely hides no personal note."""
    if key == "exclude" and isinstance(value, list):
        simple = [one for one in value if isinstance(one, str) and re.fullmatch(r"(?a)(?=.*\w)[\w./*-]+", one)]
        # The notes are in no folder, so a pattern that starts with one cannot match them.
        endings = [one.lower().rpartition("/")[2] for one in simple if not re.match(r"/?\w[\w-]*/", one)]
        return simple == value and not any(fnmatchcase(name.lower(), one) for one in endings for name in _NOTES)
    if key == "folder":
        return isinstance(value, str) and value.isalnum()
    return key == "edit_notes" and isinstance(value, bool)


def _custom_shapes(redaction: object) -> Iterator[Shape]:
    custom = redaction.get("custom", []) if isinstance(redaction, dict) and redaction.keys() <= {"custom"} else None
    if not isinstance(custom, list):
        raise ValueError
    for one in custom:
        is_pair = isinstance(one, dict) and one.keys() == {"kind", "pattern"}
        if not is_pair or not all(value and isinstance(value, str) for value in one.values()):
            raise ValueError
        yield custom_shape(**one)
