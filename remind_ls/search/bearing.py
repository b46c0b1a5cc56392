"""Whether a text bears on a question. A ranking always has a best hit, however little that has to do with it."""

from itertools import groupby

from remind_ls.search.wording import NOUNS, WordForm, wording_of

_LONGEST_READ = 4000
_ENOUGH_WORDS = 2
_LONGEST_SHORT_QUESTION = 6


def coverage(question: str, text: str, language: str) -> tuple[float, float]:
    """How many of the question's telling words the text holds, and how many there are. A verb counts as half."""
    words = telling_words(question, language)
    found = wording_of(text[:_LONGEST_READ], language)
    return sum(word.weight for word in words if found.holds(word)), sum(word.weight for word in words)


def bears_on(question: str, text: str, language: str) -> bool:
    """It holds two of the question's telling words, or half of them."""
    held, whole = coverage(question, text, language)
    return held >= min(_ENOUGH_WORDS, whole / 2)


def may_answer(question: str, text: str, language: str) -> bool:
    """Also if it holds half of a phrase in a short sentence. An answer seldom repeats `how long` or `which tool`.

    Keywords have no such words, so of those it must hold as many as `bears_on` asks.
    """
    if bears_on(question, text, language):
        return True
    said = wording_of(text[:_LONGEST_READ], language)
    # A short question in another language can pass for English.
    asked = wording_of(question[:_LONGEST_READ], language, may_be_english=said.is_english)
    whole = sum(word.weight for word in telling_words(question, language))
    is_a_sentence = (whole > 3 and not asked.is_english) or any(word.role in ("link", "pause") for word in asked.words)
    if not is_a_sentence or whole > _LONGEST_SHORT_QUESTION:
        return False
    for is_a_phrase, run in groupby(asked.words, lambda word: word.role in NOUNS):
        phrase = list(run)
        held = sum(word.weight for word in phrase if said.echoes(word))
        # Only in English is it known where a phrase ends.
        if is_a_phrase and held >= (max(len(phrase) / 2, 1) if asked.is_english else 1):
            return True
    return False


def telling_words(question: str, language: str) -> set[WordForm]:
    words = wording_of(question[:_LONGEST_READ], language).words
    return set({word.identity: word for word in words if word.role not in ("link", "pause")}.values())
