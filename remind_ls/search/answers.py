"""Choose among the statements that answer a question, and find the later ones that take them up.

Between short statements, the ranker goes by their length and their neighbours, which say nothing about which of them
holds today. And an update often lacks the question's words: `Swapped Netflix for Mubi` names only what it ends. That is
too unsure for marking anything, but enough for ordering the answer to one question.
"""

from collections.abc import Mapping
from typing import NamedTuple

from remind_ls.search.bearing import telling_words
from remind_ls.search.standing import Standing, SubjectEpisode, Subjects
from remind_ls.search.subjects import likeness, may_continue
from remind_ls.search.wording import NOUNS, VALUES, Role, WordForm, Wording, wording_of
from remind_ls.store.episodes.episodes import EpisodeRow

_MOST_COMPARED = 12
_MOST_FOLLOWED, _STEPS = 3, 2
_SECOND_HAND = 0.75
# A word leads from one statement to another if at most so many further episodes have it.
_OTHER_HOLDERS = 2
# The signs that one statement updates another, which add up to at most 1.
_SWAPS_A_NAME, _REPEATS_A_WORD, _IS_WORDED_ALIKE, _HAS_A_LIKE_VALUE = 0.7, 0.2, 0.25, 0.15
_OF_TWO_THINGS = 0.5
_LIKELY = 0.5
_ON_TOPIC = 0.25
# What a statement's fit to the question grows by.
_AS_AN_UPDATE, _WITH_A_HISTORY, _AS_A_CHANGE, _WITH_A_VALUE = 1.5, 0.7, 0.3, 0.3


class _Candidate(NamedTuple):
    subject: tuple[SubjectEpisode, ...]
    text: str
    """That of its current statement."""
    wordings: list[Wording]
    """Those of its statements, the current one first."""
    held: dict[WordForm, float]
    """The question's words that any of them has, each with its weight."""

    @property
    def id(self) -> str:
        return self.subject[0].entry.id

    @property
    def fit(self) -> float:
        return sum(self.held.values())


class Inquiry:
    """Its methods take `scores` by the id of each subject's current episode. Call them while `reading`."""

    def __init__(self, subjects: Subjects, text: str) -> None:
        self._subjects = subjects
        self._asked = wording_of(text, subjects.language)
        self._words = telling_words(text, subjects.language)

    def sequels(self, known: Mapping[str, Standing], scores: Mapping[str, float]) -> dict[EpisodeRow, float]:
        """The later statements that may update the best answers, and those that may update these, each with a score."""
        answers = sorted(self._answers(known, scores), key=lambda answer: -answer.fit)
        followed = [(answer, scores[answer.id]) for answer in answers if 2 * answer.fit > answers[0].fit]
        found: dict[EpisodeRow, float] = {}
        for _ in range(_STEPS):
            earlier, followed = followed[:_MOST_FOLLOWED], []
            for answer, score in earlier:
                for other in filter(self._subjects.stands_alone, self._subjects.near(answer.text)):
                    if other.age > answer.subject[0].age and other.row not in found:
                        later = self._answer((other,))
                        if self._updates(answer, later) >= _REPEATS_A_WORD:
                            found[other.row] = score * _SECOND_HAND
                            followed.append((later, score * _SECOND_HAND))
        return found

    def traded(self, known: Mapping[str, Standing], scores: Mapping[str, float]) -> dict[str, float]:
        """The statements trade their scores, so that the likeliest answer has the best, or of equals the latest."""
        merits: dict[str, float] = {}
        met: list[_Candidate] = []
        for answer in sorted(self._answers(known, scores), key=lambda answer: answer.subject[0].age):
            merit, held = answer.fit * self._promise(answer), answer.held
            for earlier in met:
                sureness = self._updates(earlier, answer)
                missing = sum(weight for word, weight in earlier.held.items() if word not in answer.held)
                fit = answer.fit + sureness * (missing + _AS_AN_UPDATE * earlier.fit)
                merit = max(merit, fit * self._promise(answer))
                if sureness >= _LIKELY:  # It takes the other's place, also for what comes after it.
                    merit, held = max(merit, merits[earlier.id]), earlier.held | held
            if merit:
                merits[answer.id] = merit
                met.append(answer._replace(held=held))
        ranked = sorted(merits, key=merits.__getitem__)[::-1]
        best_first = sorted((scores[key] for key in merits), reverse=True)
        # A tie must not undo the order.
        return {**scores, **{key: best_first[at] * (1 - 0.001 * at) for at, key in enumerate(ranked)}}

    def _answers(self, known: Mapping[str, Standing], scores: Mapping[str, float]) -> list[_Candidate]:
        best_first = (known[key] for key in sorted(scores, key=lambda key: -scores[key])[:_MOST_COMPARED])
        return [self._answer(one.subject) for one in best_first if self._subjects.stands_alone(one.current)]

    def _answer(self, subject: tuple[SubjectEpisode, ...]) -> _Candidate:
        texts = [self._subjects.text_of(member) for member in subject]
        wordings = [wording_of(text, self._subjects.language) for text in texts]
        held = (word for word in self._words if any(said.echoes(word) for said in wordings))
        return _Candidate(
            subject, texts[0], wordings, {word: word.weight * self._subjects.rarity(word) for word in held}
        )

    def _promise(self, answer: _Candidate) -> float:
        """Of those that fit alike, one that has changed or that gives a name or a number is likelier to be meant."""
        said = answer.wordings[0]
        has_changed = _WITH_A_HISTORY * (len(answer.subject) > 1) + _AS_A_CHANGE * said.tells_a_change
        return 1 + has_changed + _WITH_A_VALUE * bool(self._kinds_of_values(said, self._asked))

    def _updates(self, earlier: _Candidate, later: _Candidate) -> float:
        """How sure it is, from 0 to 1, that the later one changes the earlier one's answer."""
        old, new, language = earlier.wordings[0], later.wordings[0], self._subjects.language
        old_kinds, new_kinds = self._kinds_of_values(old, self._asked), self._kinds_of_values(new, old)
        is_on_topic = sum(earlier.held.get(word, 0) for word in later.held) > _ON_TOPIC * earlier.fit
        repeated = self._rare_words_of_both(earlier, later)
        # A capital says nothing at the start of a sentence, unless the other statement has it too.
        spelled = {word.text for word in new.words}
        names_it = any(word.role == "name" or (word.text.istitle() and word.text in spelled) for word in repeated)
        sureness = 0.0
        if names_it and "name" in new_kinds:
            sureness += _SWAPS_A_NAME
        elif names_it or (repeated and (is_on_topic or new.tells_a_change)):
            sureness += _REPEATS_A_WORD
        if is_on_topic and may_continue(earlier.text, later.text, language):
            sureness += _IS_WORDED_ALIKE
        if is_on_topic and (old_kinds & new_kinds or old_kinds == new_kinds):
            sureness += _HAS_A_LIKE_VALUE
        if sureness and likeness(earlier.text, later.text, language) < 0:
            sureness *= _OF_TWO_THINGS
        return min(sureness, 1)

    def _rare_words_of_both(self, earlier: _Candidate, later: _Candidate) -> list[WordForm]:
        """Apart from the question's. They are likely to be the old answer itself."""
        most = len(earlier.subject) + len(later.subject) + _OTHER_HOLDERS
        nouns = (word for said in earlier.wordings for word in said.words if word.role in NOUNS)
        shared = (word for word in nouns if later.wordings[0].holds(word) and not self._asked.holds(word))
        return [word for word in shared if self._subjects.holders(word) <= most]

    def _kinds_of_values(self, said: Wording, other: Wording) -> set[Role]:
        """Of the names and numbers that neither the question nor the other has. A day or a month counts as a number."""
        values = (word for word in said.words if word.role in VALUES)
        own = (word for word in values if not self._asked.holds(word) and not other.holds(word))
        return {"number" if word.is_a_date else word.role for word in own}
