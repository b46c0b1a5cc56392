"""Find the files of rules and memories at a path, and tell for whom each holds."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import NotFoundError
from remind_ls.personal.messages.gemini_projects import root_of_project
from remind_ls.syntax.agent_memories import RULE_FILES, is_memory_name
from remind_ls.workspace.checkouts import in_main_checkout, work_tree
from remind_ls.workspace.locations import MARKERS, is_too_wide
from remind_ls.workspace.scan.build_folders import ALWAYS_GENERATED, is_build_folder

INDEX = "MEMORY.md"
"""Of a folder in which an agent keeps what it has learned."""

_INSTRUCTIONS = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "CLAUDE.local.md", "AGENTS.override.md")
_IN_A_PROJECT = (
    *_INSTRUCTIONS,
    *RULE_FILES,  # `.clinerules` may be a folder too.
    ".claude/CLAUDE.md",
    ".claude/rules",
    ".cursor/rules",
    ".gemini/GEMINI.md",
    ".github/copilot-instructions.md",
    ".github/instructions",
    ".kiro/steering",
    ".windsurf/rules",
)
_AGENTS_FOLDERS = {place.partition("/")[0] for place in _IN_A_PROJECT if place.startswith(".")}
_LONGEST_SLUG = 200


class AgentFile(NamedTuple):
    path: Path
    bounds: Path
    """The real folder that a link or an `@path` may not lead out of. A clone could otherwise name any file."""
    subfolder: str = ""
    """The part of its project that it is for, such as `web/`."""
    is_users: bool = False
    """It holds in every project."""


class FoundFiles(NamedTuple):
    files: list[AgentFile]
    is_agents_home: bool = False
    """Whether the folder is one such as `~/.claude`, which is about many projects."""
    other_projects: int = 0
    """How many memory folders in it were passed over."""


class AgentFileFinder:
    def __init__(self, root: Path) -> None:
        self._root = root
        home = Path.home()
        self._claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude").resolve()
        self._codex = Path(os.environ.get("CODEX_HOME") or home / ".codex").resolve()
        self._gemini = Path(os.environ.get("GEMINI_CLI_HOME") or home, ".gemini").resolve()
        self._users_places = {
            self._claude: ("CLAUDE.md", "rules"),
            self._codex: ("AGENTS.md", "AGENTS.override.md"),
            self._gemini: ("GEMINI.md",),
        }

    def at(self, given: Path) -> FoundFiles:
        if not os.path.exists(given):
            raise NotFoundError(f"there is no file {given}")
        # An agent's settings are often links into a repository of dotfiles, so the last name is not followed.
        path = Path(os.path.abspath(given))
        path = path.resolve() if path.resolve() in self._users_places else path.parent.resolve() / path.name
        users = [file for file in self._users_files() if file.path.is_relative_to(path)]
        if not path.is_dir():
            return FoundFiles(users or [self._named_file(path)])
        memories = self._memory_folders()
        if is_too_wide(path) or path in self._users_places or any(folder.parent.parent == path for folder in memories):
            inside = [folder for folder in memories if folder.is_relative_to(path)]
            own = [folder for folder in inside if self._is_about(folder, self._root)]
            files = users + [file for folder in own for file in _in_memory_folder(folder)]
            return FoundFiles(files, True, len(inside) - len(own))
        return FoundFiles(users or self._in_folder(path, memories))

    def _in_folder(self, path: Path, memories: list[Path]) -> list[AgentFile]:
        if path / "memory" in memories:
            return _in_memory_folder(path / "memory")
        is_project = path.resolve() == self._root or any(os.path.exists(path / marker) for marker in MARKERS)
        if path in memories or (os.path.isfile(path / INDEX) and not is_project):
            return _in_memory_folder(path)
        project = _project_of_settings(path)
        if project and path.is_symlink() and path.name not in _AGENTS_FOLDERS:  # The person has named the link.
            subfolder = _subfolder(project, self._top_of(project))
            return [AgentFile(file, path.resolve(), subfolder) for file in _files_at(path, path.resolve())]
        if project:
            found = list(self._in_one_folder(project, self._top_of(project)))
            return [file for file in found if file.path.is_relative_to(path)]
        path = path.resolve()
        own = [folder for folder in memories if self._is_about(folder, path)]
        return [*self._in_project(path), *(file for folder in own for file in _in_memory_folder(folder))]

    def _named_file(self, path: Path) -> AgentFile:
        project = _project_of_settings(path.parent) or path.parent
        top = self._top_of(project)
        is_scoped = project != path.parent or path.name in (*_INSTRUCTIONS, *RULE_FILES)
        return AgentFile(path, top, _subfolder(project, top) if is_scoped else "")

    def _top_of(self, folder: Path) -> Path:
        return self._root if folder.is_relative_to(self._root) else work_tree(folder) or folder

    def _users_files(self) -> Iterator[AgentFile]:
        """The user wrote these, so they may lead anywhere."""
        for folder, places in self._users_places.items():
            anywhere = Path(folder.anchor)
            for place in places:
                yield from (AgentFile(file, anywhere, is_users=True) for file in _files_at(folder / place, anywhere))

    def _memory_folders(self) -> list[Path]:
        found = (*self._claude.glob("projects/*/memory"), *self._gemini.glob("tmp/*/memory"))
        return sorted(folder for folder in found if _in_memory_folder(folder))

    def _is_about(self, memory_folder: Path, project: Path) -> bool:
        """Claude Code names a project's folder after its path, and all worktrees use that of the main checkout."""
        places = {project, in_main_checkout(project) or project}
        if memory_folder.is_relative_to(self._gemini):
            root = root_of_project(memory_folder.parent)
            return os.path.normcase(root) in {os.path.normcase(place) for place in places}
        slugs = {re.sub("[^A-Za-z0-9]", "-", str(place))[:_LONGEST_SLUG] for place in places}
        return os.path.normcase(memory_folder.parent.name[:_LONGEST_SLUG]) in map(os.path.normcase, slugs)

    def _in_project(self, start: Path) -> Iterator[AgentFile]:
        top = self._top_of(start)
        for parent, folders, names in os.walk(start):
            folder = Path(parent)
            if _AGENTS_FOLDERS.union(_INSTRUCTIONS).intersection(folders + names):
                yield from self._in_one_folder(folder, top)
            yield from (AgentFile(folder / name, top) for name in sorted(names) if name.endswith(".mdc"))
            folders[:] = sorted(name for name in folders if _is_own_folder(folder, name))

    def _in_one_folder(self, folder: Path, top: Path) -> Iterator[AgentFile]:
        for place in _IN_A_PROJECT:
            yield from (AgentFile(file, top, _subfolder(folder, top)) for file in _files_at(folder / place, top))


def _project_of_settings(folder: Path) -> Path | None:
    """For a folder such as `.cursor/rules`, the one that it holds the rules of."""
    for candidate in (folder, *folder.parents):
        if any(os.path.exists(candidate / marker) for marker in MARKERS):  # A worktree may lie under `.claude`.
            break
        if candidate.name in _AGENTS_FOLDERS:
            return candidate.parent
    return None


def _in_memory_folder(folder: Path) -> list[AgentFile]:
    """Gemini CLI also keeps drafts of skills there."""
    real = folder.resolve()
    return [AgentFile(file, real) for file in _files_at(folder, real) if not file.is_relative_to(folder / "skills")]


def _files_at(place: Path, bounds: Path) -> Iterator[Path]:
    """Shared rules are often a link to a folder. One that leads out of bounds is given as it is, to be named."""
    if os.path.isfile(place):
        yield place
    seen = set()
    for parent, folders, names in os.walk(place, followlinks=True):
        real = Path(os.path.realpath(parent))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if not real.is_relative_to(bounds):
            folders.clear()
            yield Path(parent)
        elif real in seen:
            folders.clear()
        else:
            seen.add(real)
            yield from (Path(parent, name) for name in sorted(names) if is_memory_name(name) and name[:2] != "._")


def _is_own_folder(parent: Path, name: str) -> bool:
    """Dependencies and other checkouts bring instructions for their own code."""
    if name.startswith(".") or name in ALWAYS_GENERATED or is_build_folder(parent, "", name):
        return False
    return not any(os.path.exists(parent / name / marker) for marker in (".git", "pyvenv.cfg"))


def _subfolder(folder: Path, top: Path) -> str:
    return "" if folder == top else f"{folder.relative_to(top).as_posix()}/"
