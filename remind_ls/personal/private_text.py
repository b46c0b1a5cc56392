"""Tell whether text that a person gives was taken from a private note.

It goes by the words, since a shell or an editor does not say where a selection came from.
"""

import math
import re

from remind_ls.errors import ConflictError
from remind_ls.personal import files
from remind_ls.personal.mount import caller_of, policy_for
from remind_ls.store.store import Store
from remind_ls.text.words import is_unspaced, sentences_of, words_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import personal_folder
from remind_ls.workspace.privacy.screen import Screen

# A shorter sentence may be anywhere by chance, so it counts only if all the others are private too.
_TELLING_WORDS = 5
# Of a longer sentence two thirds count, or this many words. An unspaced script has a "word" for each character.
_RUN = 7
_UNSPACED_RUN = 10
_LONG_SENTENCE = 20
# What a reader does not see, and does not copy from a preview: where a link leads, and tags.
_UNRENDERED = re.compile(r"(?<=\])(?:\([^()\n]*+\)|\[[^\[\]\n]*+\])|\[\[[^\[\]|\n]*+\||\[\^\w++\]|</?\w[^<>\n]*+>")
_MOST_UNRENDERED_WORDS = 40


def private_source(session: Session, text: str) -> str | None:
    """The private note that holds part of this text, where no other note does.

    Never for an agent, which could otherwise try out guesses. The index must be up to date.
    """
    if session.screen.guarded:
        return None
    phrases = _phrases_of(text)
    sources = (_source_in(searched, phrases) for searched in (session, *session.peers))
    return next(filter(None, sources), None) or _personal_source(session, phrases)


def refuse_private(session: Session, text: str) -> None:
    """For text that is to go where agents read it."""
    source = private_source(session, text)
    if source:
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
        if any(map(is_unspaced, words)):
            length = _UNSPACED_RUN
        else:
            length = min(max(math.ceil(len(words) * 2 / 3), _TELLING_WORDS), _RUN)
        last = max(len(words) - length, 0)
        step = 1 if len(words) <= _LONG_SENTENCE else 4  # Each phrase costs a query.
        phrases += [words[start : start + length] for start in (*range(0, last, step), last) if words]
    return phrases


def _holders_of(store: Store, words: list[str], private: set[int]) -> dict[int, str]:
    """The key and path of each block that has these words in a row. Empty if no private block can have them."""
    near = store.files.blocks_near(words, len(words) + _MOST_UNRENDERED_WORDS)
    if private.isdisjoint(near):
        return {}
    holders = store.files.blocks_with(words)
    for key, text in store.places.texts(private.intersection(near).difference(holders)):
        rendered = _UNRENDERED.sub("", text)
        if rendered != text and _joined(words) in _joined(words_of(rendered)[0]):
            holders[key] = near[key]
    return holders


def _joined(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _source_in(session: Session, phrases: list[list[str]]) -> str | None:
    with session.reading() as store:  # With unsaved text, and unsaved flags.
        screen = Screen(session.workspace)
        private = set(store.places.keys_in([*screen.private_file_ids(), *screen.credential_files().values()]))
        if not private:
            return None
        source, is_all_private = None, True
        for words in phrases:
            if len(words) < _TELLING_WORDS and not is_all_private:
                continue
            holders = _holders_of(store, words, private)
            is_all_private = is_all_private and not private.isdisjoint(holders)
            if holders and private.issuperset(holders):
                source = min(holders.values())
                if len(words) >= _TELLING_WORDS:
                    return source
        return source if is_all_private else None


def _personal_source(session: Session, phrases: list[list[str]]) -> str | None:
    folder = personal_folder(session.workspace.home)
    texts = {name: files.read(folder / name) or "" for name in (*files.NAMES.values(), files.ARCHIVE)}
    if not any(texts.values()):
        return None
    policy = policy_for(caller_of(session))
    for name, text in texts.items():
        if policy.hides(name, text):
            said = _joined(words_of(text)[0]) + _joined(words_of(_UNRENDERED.sub("", text))[0])
            held = [words for words in phrases if _joined(words) in said]
            if held and (len(held) == len(phrases) or max(map(len, held)) >= _TELLING_WORDS):
                return name
    return None
