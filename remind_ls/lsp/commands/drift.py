"""The two fixes for an episode whose code has changed: it is still true, or the person updates it."""

from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial

from lsprotocol import types as lsp

from remind_ls.episodes.confirmation import confirm
from remind_ls.episodes.remember import current
from remind_ls.episodes.results import WrittenEpisode
from remind_ls.episodes.storage.reader import live_episodes
from remind_ls.errors import UsageError
from remind_ls.lsp.features.diagnostics import to_diagnostic
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.queries import Question, question_in
from remind_ls.lsp.server import Server
from remind_ls.notes.diagnostics.problems import CheckedFile
from remind_ls.notes.diagnostics.rules import RULE_BY_CODE, diagnose
from remind_ls.syntax.memory_notes.episodes import read_entry
from remind_ls.text.positions import Span, span_in
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.privacy.screen import Screen

_STILL_TRUE, _UPDATE = "remind.editor.confirmEpisode", "remind.editor.rewriteEpisode"


def register(server: Server) -> None:
    server.editor_commands[_STILL_TRUE] = still_true
    server.editor_commands[_UPDATE] = update


def drift_fixes(question: Question, view: View, lines: range) -> Iterator[lsp.CodeAction]:
    file = CheckedFile(view, question.path, question.note, Screen(view.workspace), lines)
    for diagnostic in diagnose(file, [RULE_BY_CODE["changed-code"]]):
        shown = to_diagnostic(diagnostic, question.encoding)
        arguments = [{"uri": question.uri, "episode_id": diagnostic.problem.episode_id}]
        for title, command in (("Still true", _STILL_TRUE), ("Update this episode", _UPDATE)):
            yield lsp.CodeAction(title, "quickfix", [shown], command=lsp.Command(title, command, arguments=arguments))


def still_true(ls: Server, arguments: Json) -> Future[WrittenEpisode]:
    folder, episode_id = question_in(ls, arguments).folder, _episode_id(arguments)

    def job() -> WrittenEpisode:
        result = confirm(folder.session, episode_id)
        ls.diagnostics.refresh()
        return result

    return folder.service.submit(job)


def update(ls: Server, arguments: Json) -> Future[None]:
    """The protocol has no box to type in, so this selects the text. It is confirmed once another text is saved."""
    question, episode_id = question_in(ls, arguments), _episode_id(arguments)
    folder = question.folder

    def job() -> None:
        entry, row = current(folder.session, episode_id)
        folder.after_save[episode_id] = partial(_confirm_if_rewritten, ls, folder, episode_id, entry.content)
        written = read_entry(row.written, row.id, row.created).content  # A record of a change may have another text.
        lines = row.written.split("\n")[: written.count("\n") + 1]
        start = max(lines[0].find(written.partition("\n")[0]), 0)
        last = row.line + len(lines) - 1
        text = Span(span_in(lines[0], start, start, row.line).start, span_in(lines[-1], 0, len(lines[-1]), last).end)
        ls.open_document(folder.uri(row.path), question.range(text), otherwise="Rewrite the episode, and save it.")

    return folder.service.submit(job)


def _confirm_if_rewritten(ls: Server, folder: Folder, episode_id: str, old_text: str) -> None:
    catch_up(folder.workspace, [folder.workspace.mount.name])
    with folder.workspace.store.reading():  # Not what is only typed so far.
        episode = live_episodes(folder.session, [episode_id]).get(episode_id)
    if episode is None or episode.entry.content != old_text:
        folder.after_save.pop(episode_id, None)
        if episode:
            confirm(folder.session, episode_id)
            ls.diagnostics.refresh()


def _episode_id(arguments: Json) -> str:
    episode_id = arguments.get("episode_id")
    if not isinstance(episode_id, str):
        raise UsageError("episode_id must be an episode's id")
    return episode_id
