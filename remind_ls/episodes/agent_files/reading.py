"""Read files of rules and memories, with those that they include, into dated statements without secrets."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.episodes.agent_files.finding import INDEX, AgentFile
from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE, LimitError, read_limited
from remind_ls.personal.pages import comparable
from remind_ls.personal.policy import Policy
from remind_ls.syntax.agent_memories import AgentMemory, read_agent_memory
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.memory_notes.episodes import ID_LENGTH
from remind_ls.syntax.secrets.detector import redact
from remind_ls.text.encoding import decode
from remind_ls.text.lines import Text, well_formed
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from remind_ls.workspace.checkouts import work_tree
from remind_ls.workspace.locations import is_inside

FILE_LIMIT = MEGABYTE // 2
MOST_LINES = 5000
MOST_FILES = 2000
MOST_STATEMENTS = 10_000
_DEEPEST_INCLUSION = 5
_BLAMED_LINE = re.compile(r"^author-time (\d+)\n(?:[^\t].*\n)*\t(.*)", re.MULTILINE)


class AgentRule(NamedTuple):
    id: str
    """From its words and its files, so that it is the same wherever it stands, and under whatever heading."""
    text: str
    topic: str
    globs: tuple[str, ...]
    episode_type: str | None
    written_at: float

    @property
    def content(self) -> str:
        """With all that is needed to understand it away from its file."""
        scope = f"(for {', '.join(f'`{glob}`' for glob in self.globs)})" if self.globs else ""
        label = " ".join(filter(None, [self.topic, scope]))
        if not label:
            return self.text
        starts_block = self.text.startswith(("```", "~~~", "|", ">", "    ", "\t", "1. ", "1) "))
        return f"{label}\n\n{self.text}" if starts_block else f"{label} › {self.text}"


class RuleFile(NamedTuple):
    file: AgentFile
    name: str
    """Its path from the workspace's root, or else from the home folder."""
    rules: list[AgentRule]


class RuleReader:
    def __init__(self, session: Session, policy: Policy) -> None:
        self.files: list[RuleFile] = []
        self.problems: list[str] = []
        """Why each file was left out."""
        self._session = session
        self._policy = policy
        self._seen: set[str] = set()
        self._statements = 0

    def add(self, file: AgentFile, *, is_named: bool = False, depth: int = 0) -> None:
        """A file that the person has named may be a link to anywhere."""
        real = os.path.realpath(file.path)
        if real in self._seen:  # `CLAUDE.md` is often a link to `AGENTS.md`, or includes it.
            return
        if not is_named and not is_inside(file.path, file.bounds):
            self.problems.append(f"cannot import {file.path}: it leads out of {file.bounds}; name it to import it")
            return
        self._seen.add(real)
        if len(self._seen) > MOST_FILES:
            raise LimitError(f"there are over {MOST_FILES:,} files to import; name fewer at a time")
        try:
            memory, times = self._read(file.path)
        except (OSError, RemindError) as error:
            self.problems.append(f"cannot import {file.path}: {getattr(error, 'strerror', None) or error}")
            return
        self._statements += len(memory.statements)
        if self._statements > MOST_STATEMENTS:
            raise LimitError(f"cannot import {file.path}: one import takes at most {MOST_STATEMENTS:,} statements")
        self.files.append(RuleFile(file, self._name_of(file.path), list(_rules(file, memory, times))))
        for written in memory.inclusions if depth < _DEEPEST_INCLUSION else ():
            included = Path(os.path.normpath(file.path.parent / os.path.expanduser(written)))
            if os.path.isfile(included):
                self.add(file._replace(path=included), depth=depth + 1)

    def _read(self, path: Path) -> tuple[AgentMemory, list[float]]:
        """With the time of each line."""
        lines = list(Text.of(decode(read_limited(path, FILE_LIMIT))[0].replace("\0", " ")).lines)
        if len(lines) > MOST_LINES:
            raise LimitError(f"it has over {MOST_LINES:,} lines")
        text = "\n".join(lines)
        workspace = self._session.workspace
        inner = filter(None, map(workspace.root.relative, (path, path.resolve())))
        if says_private(text) or any(map(self._session.screen.is_private, inner)):
            raise RemindError("it is private, and agents would see what is imported")
        shown = redact(text, self._policy.shapes).split("\n")
        memory = read_agent_memory(shown, path.name)
        if memory.modified:
            times = [memory.modified.timestamp()] * len(shown)
        else:
            committed, modified = _committed_times(path.resolve()), path.stat().st_mtime
            # A secret of several lines becomes one.
            times = [committed.get(line.strip(), modified) for line in (lines if len(lines) == len(shown) else shown)]
        now = workspace.clock.now()
        return memory, [min(max(time, 0), now) for time in times]

    def _name_of(self, path: Path) -> str:
        home = Path.home().resolve()
        outside = f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else path.as_posix()
        return well_formed(self._session.workspace.root.relative(path) or outside)


def _committed_times(path: Path) -> dict[str, float]:
    """When each line was first committed, by its text. A file's own time is only that of the checkout."""
    if work_tree(path.parent) is None:
        return {}
    try:
        options = ["--line-porcelain", "--no-textconv", "--no-ignore-revs-file"]
        blamed = git.ask(path.parent, "blame", *options, "HEAD", "--", path.name)
    except git.GitError:  # It has never been committed.
        return {}
    times: dict[str, float] = {}
    for time, line in _BLAMED_LINE.findall(blamed):
        text = line.lstrip("\ufeff").strip()
        times[text] = min(int(time), times.get(text, inf))
    return times


def _rules(file: AgentFile, memory: AgentMemory, times: list[float]) -> Iterator[AgentRule]:
    globs = tuple(well_formed(_within(file.subfolder, glob)) for glob in memory.globs or ["**"] * bool(file.subfolder))
    seen: Counter[str] = Counter()
    for statement in memory.statements:
        target = statement.points_to
        if target and file.path.name == INDEX and os.path.isfile(file.path.parent / target):
            continue
        words = comparable(statement.text)
        seen[words] += 1  # The same words under two headings are two rules.
        key = xxh64_hexdigest(f"{globs} {seen[words]} {words}".encode())[:ID_LENGTH]
        written_at = max(times[statement.lines.start : statement.lines.stop])
        yield AgentRule(key, statement.text, statement.topic, globs, memory.episode_type, written_at)


def _within(subfolder: str, glob: str) -> str:
    """A pattern without a slash matches at any depth."""
    if not subfolder or glob.startswith(subfolder):
        return glob
    return subfolder + (glob.lstrip("/") if "/" in glob or glob == "**" else f"**/{glob}")
