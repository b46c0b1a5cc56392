"""What counts in a message beside its words: who spoke, when, what it answers, and whether a later one overtakes it."""

import heapq
from collections.abc import Mapping
from datetime import date
from fnmatch import fnmatch

from remind_ls.english.recollection import (
    WORDS_OF_TALK,
    announces_a_change,
    asks_for_both_sides,
    may_ask_for_a_current_value,
)
from remind_ls.search.postings import Weights
from remind_ls.search.rows import in_best_line
from remind_ls.search.text_index import TextIndex
from remind_ls.search.trace import Trace
from remind_ls.store.personal.messages import ANSWER_WEIGHT, DATED_WEIGHT, QUIET_ROLES, QUIET_WEIGHT, Message
from remind_ls.syntax.query.dates import named_date
from remind_ls.syntax.query.matches import passage
from remind_ls.syntax.query.parser import Query, Term
from remind_ls.text.patterns import lazy_regex
from remind_ls.text.stems import stems_of
from remind_ls.text.words import sentences_of

_LONGEST_REMARK = 400
"""An answer of up to this many characters counts as the user's words do."""
_MOST_LINES_READ = 400
_OF_TALK = 0.3
# So many of the best matches bring their answers along, at this share of their score.
_ANSWERED, _FOR_AN_ANSWER = 2, 0.85
# So many of the best matches can be overtaken by a later message.
_OVERTAKEN = 2
# What that must have of the earlier one's words, and of its score, to be on the same subject.
_SAME_WORDS, _SAME_SCORE = 0.6, 0.7
# One who tells of a change seldom spells out the subject again.
_SAME_FOR_A_CHANGE = 0.4
_JUST_ABOVE = 1.01
_NUMBER = lazy_regex(r"\d+")


def is_long_answer(message: Message) -> bool:
    return message.role == "assistant" and len(message.content) > _LONGEST_REMARK


def without_talk(query: Query, weights: Weights) -> Weights:
    """The weights for messages, among which a question's words for talking say little of its subject."""
    if not (query.is_question or asks_for_both_sides(query.text)):
        return weights
    stems = stems_of(query.language)
    talk = {stems[word] for word in WORDS_OF_TALK}
    return weights | {term: _OF_TALK * weights[term] for term in weights if stems[" ".join(term.words)] in talk}


class MessageRanking:
    """`messages` are by their keys in the index."""

    def __init__(self, index: TextIndex, messages: Mapping[int, Message], query: Query, weights: Weights) -> None:
        self._messages = messages
        self._query = query
        self._weights = {term: weight for term, weight in weights.items() if term.ending != "unfinished"}
        self._held = {key: [term for term in self._weights if key in index.uses(term)] for key in messages}
        self._words = {term for term in self._weights if len(term.words) == 1 and index.uses(term)}
        self._whole = sum(map(self._weights.__getitem__, self._words))

    def rescored(self, by_words: Mapping[int, float], trace: Trace) -> dict[int, float]:
        scores = dict(by_words)
        messages = {key: message for key, message in self._messages.items() if key in scores}
        scores |= {key: scores[key] * QUIET_WEIGHT for key, one in messages.items() if one.role in QUIET_ROLES}
        trace.record("it is a tool's output or a system's text", scores)
        if not asks_for_both_sides(self._query.text):
            scores |= {key: scores[key] * self._focus(key) for key, one in messages.items() if is_long_answer(one)}
            trace.record("it is a long answer of the assistant, and no line of it has all the words", scores)
        if named := named_date(self._query.text):
            for key, message in messages.items():
                if fnmatch(date.fromtimestamp(message.created_at).isoformat(), named.pattern):
                    scores[key] *= DATED_WEIGHT
            trace.record("it was said on the date that the query names", scores)
        if self._query.is_question and may_ask_for_a_current_value(self._query.text):
            scores |= self._overtaking({key: scores[key] for key in messages})
            trace.record("it is later than one of the best matches, and changes what that says", scores)
        if self._query.is_question:
            scores |= self._answers({key: scores[key] for key in messages})
            trace.record("it is the assistant's answer to one of the best matches", scores)
        return scores

    def _focus(self, key: int) -> float:
        """A long answer touches on many things, and repeats the question. It counts in full for what one line says."""
        text = self._messages[key].content
        if not self._whole:
            return 1
        terms = [term for term in self._held[key] if term in self._words]
        if len(terms) > 1:
            weights = {term: self._weights[term] for term in terms}
            terms = in_best_line(text.split("\n")[:_MOST_LINES_READ], weights, self._query.language)
        least = max(_LONGEST_REMARK / len(text), ANSWER_WEIGHT)
        return least + (1 - least) * (self._weigh(terms) / self._whole) ** 4

    def _answers(self, scores: dict[int, float]) -> dict[int, float]:
        """An answer need not repeat the words of what it answers."""
        messages, raised = self._messages, {}
        answers = {
            (messages[key].conversation, messages[key].id): key for key in scores if messages[key].role == "assistant"
        }
        for key in heapq.nlargest(_ANSWERED, scores, key=scores.__getitem__):
            asked = messages[key]
            if asked.role == "user" and (answer := answers.get((asked.conversation, asked.id + 1))):
                raised[answer] = max(scores[answer], _FOR_AN_ANSWER * scores[key])
        return raised

    def _overtaking(self, scores: dict[int, float]) -> dict[int, float]:
        """A long answer has numbers of every kind, and mostly repeats the value that it was told."""
        remarks = [key for key in scores if not is_long_answer(self._messages[key])]
        raised: dict[int, float] = {}
        for earlier in heapq.nlargest(_OVERTAKEN, remarks, key=scores.__getitem__):
            later = [key for key in remarks if self._overtakes(key, earlier, scores[key] / scores[earlier])]
            for step, key in enumerate(sorted(later, key=self._time), 1):
                raised[key] = max(raised.get(key, scores[key]), scores[earlier] * _JUST_ABOVE**step)
        return raised

    def _overtakes(self, key: int, earlier: int, share: float) -> bool:
        """`share` is what it has of the earlier one's score."""
        new, old = self._messages[key], self._messages[earlier]
        if share < _SAME_FOR_A_CHANGE or new.role != old.role or self._time(key) <= self._time(earlier):
            return False
        subject = self._weigh(self._held[earlier])
        shared = [term for term in self._held[earlier] if term in self._held[key]]
        numbers = set(_NUMBER.findall(old.content))
        has_another_number = bool(numbers) and not numbers.issuperset(_NUMBER.findall(new.content))
        if has_another_number and share >= _SAME_SCORE and self._weigh(shared) >= _SAME_WORDS * subject:
            return True
        if numbers and not has_another_number:
            return False
        changes = filter(announces_a_change, sentences_of(new.content)[:_MOST_LINES_READ])
        return any(self._weigh(self._found_in(one, shared)) >= _SAME_FOR_A_CHANGE * subject for one in changes)

    def _found_in(self, text: str, terms: list[Term]) -> list[Term]:
        return list(filter(passage(text, self._query.language).uses, terms))

    def _weigh(self, terms: list[Term]) -> float:
        return sum(map(self._weights.__getitem__, terms))

    def _time(self, key: int) -> tuple[float, int]:
        return self._messages[key].created_at, self._messages[key].id
