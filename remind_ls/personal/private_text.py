"""Tell whether text that a person gives was taken from a private note.

It goes by the words, since a shell or an editor does not say where a selection came from.
"""

from remind_ls.errors import ConflictError
from remind_ls.personal import files
from remind_ls.personal.mount import caller_of, policy_for
from remind_ls.text.words import is_unspaced, sentences_of, words_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import personal_folder
from remind_ls.workspace.privacy.screen import Screen

# A shorter sentence may be anywhere by chance, so it counts only if all the others are private too.
_TELLING_WORDS = 5
_RUN = 10


def private_source(session: Session, text: str) -> str | None:
    """The private note that holds part of this text, where no other note does.

    Never for an agent, which could otherwise try out guesses. The index must be up to date.
    """
    if session.screen.guarded:
        return None
    phrases = _phrases_of(text)
    sources = (_source_in(one, phrases) for one in (session, *session.peers))
    return next(filter(None, sources), None) or _personal_source(session, phrases)


def refuse_private(session: Session, text: str) -> None:
    """For text that is to go where agents read it."""
    if source := private_source(session, text):
        raise ConflictError(
            f"this text is from {source}, which is private, and agents would see it here; nothing was written. "
            "`remember` keeps it privately, or you can paste it into the note yourself"
        )


def _phrases_of(text: str) -> list[list[str]]:
    """The words of each sentence, and of each part of a long one, which may have been changed at one end."""
    phrases = []
    for sentence in sentences_of(text):
        words, _ = words_of(sentence)
        if len(words) > 1 and is_unspaced(words[-1]):
            words.pop()  # The index has a run's last character alone only where the run ends.
        starts = {*range(0, len(words) - _RUN, _RUN // 2), max(len(words) - _RUN, 0)}
        phrases += [words[start : start + _RUN] for start in sorted(starts) if words]
    return phrases


def _source_in(session: Session, phrases: list[list[str]]) -> str | None:
    with session.reading() as store:  # With unsaved text, and unsaved flags.
        screen = Screen(session.workspace)
        private = set(store.places.keys_in([*screen.private_file_ids(), *screen.credential_files().values()]))
        source, is_all_private = None, True
        for words in phrases if private else ():
            if len(words) < _TELLING_WORDS and not is_all_private:
                continue
            holders = store.files.blocks_with(words)
            is_all_private = is_all_private and not private.isdisjoint(holders)
            if holders and private.issuperset(holders):
                source = min(holders.values())
                if len(words) >= _TELLING_WORDS:
                    return source
        return source if is_all_private else None


def _personal_source(session: Session, phrases: list[list[str]]) -> str | None:
    folder, policy = personal_folder(session.workspace.home), policy_for(caller_of(session))
    for name in (*files.NAMES.values(), files.ARCHIVE):
        text = files.read(folder / name) or ""
        if policy.hides(name, text):
            said = f" {' '.join(words_of(text)[0])} "
            held = [words for words in phrases if f" {' '.join(words)} " in said]
            if held and (len(held) == len(phrases) or max(map(len, held)) >= _TELLING_WORDS):
                return name
    return None
