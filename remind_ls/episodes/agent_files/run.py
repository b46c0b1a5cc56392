"""One import of rules and memories: a project's become episodes, and the user's own become personal entries."""

from pathlib import Path
from typing import NamedTuple

from remind_ls.episodes.agent_files.as_entries import RuleEntries
from remind_ls.episodes.agent_files.as_episodes import RuleEpisodes
from remind_ls.episodes.agent_files.finding import AgentFileFinder
from remind_ls.episodes.agent_files.reading import RuleFile, RuleReader
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.results import WriteOutcome
from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.personal.messages.sources import files_under, holds_conversations
from remind_ls.personal.mount import caller_of, policy_for
from remind_ls.syntax.agent_memories import is_memory_name
from remind_ls.text.display import count
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.locations import is_too_wide

_MOST_PROBLEMS_SHOWN = 10
_FOR_CONVERSATIONS = "`remind messages import` takes"


class RulesImported(NamedTuple):
    files: list[RuleFile]
    episodes: RuleEpisodes
    entries: RuleEntries
    outcome: WriteOutcome
    warning: str


def import_rules(session: Session, paths: list[Path]) -> RulesImported:
    workspace = session.workspace
    policy = policy_for(caller_of(session))
    policy.require_certain()
    finder, reader = AgentFileFinder(workspace.root.path), RuleReader(session, policy)
    notices = []
    for path in paths:
        notices += _read(path, finder, reader)
    if not reader.files:
        raise RemindError(reader.problems[0])
    # First, so that nothing at all is written if personal memory refuses.
    entries = RuleEntries()
    users = [file for file in reader.files if file.file.is_users]
    if users:
        entries.add(session, users)
    workspace.tokens.load()
    with workspace.exclusive():
        catch_up(workspace, [folder_name(session)])
        editor = ConceptEditor(session)
        with session.reading():
            episodes = RuleEpisodes(session, editor)
            episodes.add([file for file in reader.files if not file.file.is_users])
            change = editor.change()
        outcome = change.commit(f"import: {count(len(episodes.added), 'episode')} from rules and memories")
    problems = list(dict.fromkeys([*reader.problems, *entries.problems]))
    if len(problems) > _MOST_PROBLEMS_SHOWN:
        problems[_MOST_PROBLEMS_SHOWN:] = [f"And {len(problems) - _MOST_PROBLEMS_SHOWN} more"]
    return RulesImported(reader.files, episodes, entries, outcome, ". ".join([*problems, *notices]))


def _read(path: Path, finder: AgentFileFinder, reader: RuleReader) -> list[str]:
    """Returns what else lies there that the person may have meant."""
    if holds_conversations(path):
        raise UsageError(f"{path} holds conversations, which {_FOR_CONVERSATIONS}")
    found = finder.at(path)
    if not path.is_dir() and not is_memory_name(path.name):
        raise UsageError(f"{path} is not Markdown; an export of episodes and concepts is imported by itself")
    for file in found.files:
        reader.add(file, is_named=not path.is_dir())
    notices = []
    if found.other_projects:
        others = count(found.other_projects, "other project")
        notices.append(f"{path} also holds the memories of {others}; run `remind import .` in each")
    if (found.is_agents_home or not found.files) and not is_too_wide(path.resolve()) and any(files_under(path)):
        notices.append(f"{path} holds conversations, which {_FOR_CONVERSATIONS}")
    if not found.files:
        missing = f"there is no CLAUDE.md, AGENTS.md, folder of rules or memory folder for this project in {path}"
        raise NotFoundError(". ".join([missing, *(notices or ["To import other Markdown, name its files"])]))
    return notices
