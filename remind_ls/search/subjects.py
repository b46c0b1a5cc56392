"""Whether two statements are on one subject, by their wording alone.

When a fact changes, the words that name its subject stay and a value is swapped for another of its kind: a number for a
number, a name for a name. Two facts that merely share a topic have values of different kinds, or qualify the shared
words differently, as `staging database` and `production database` do.
"""

import math
from functools import cached_property, lru_cache
from itertools import groupby

from remind_ls.english.slots import NEGATION
from remind_ls.search.wording import NOUNS, VALUES, Role, WordForm, Wording, wording_of

LONGEST_STATEMENT = 600
"""A longer text is about many things."""
# How much of their wording two statements must share, by what is known of their values.
_LITTLE, _SOME, _MUCH, _MOST, _ALL, _NEVER = 0.35, 0.45, 0.6, 0.8, 1.0, math.inf
_LENIENCE = 0.6
_LEAST_OVERLAP = 0.25
_ASIDE = 0.25


class _Side:
    """One statement, as it compares with another."""

    def __init__(self, own: Wording, other: Wording) -> None:
        self.words = own.words
        self.is_english = own.is_english
        self.tells_a_change = own.tells_a_change
        self.is_shared = [other.holds(word) for word in own.words]
        self.shared = [at for at, word in enumerate(own.words) if self.is_shared[at] and word.role != "link"]
        self.roles = [self._role(at, other) for at in range(len(own.words))]

    def _role(self, at: int, other: Wording) -> Role:
        word = self.words[at]
        if word.role in NOUNS and at and self.words[at - 1].role == "number" and not self.is_shared[at]:
            return "number"  # Its unit.
        if word.is_a_date and not any(one.is_a_date or one.role == "number" for one in other.words):
            return "word"  # It says when something happened, and is no new value.
        # A capital says nothing at the start of a sentence, but the other statement may have the word elsewhere.
        if word.role == "word" and word.text.istitle() and word._replace(role="name") in other.words:
            return "name"
        # The `TTL` of `cache TTL is 300` is no value.
        ends_a_noun = self.is_english and at - 1 in self.shared and self.words[at - 1].role == "word"
        if word.role == "name" and ends_a_noun and any(other.role in VALUES for other in self.words[at + 2 :]):
            return "word"
        return word.role

    @cached_property
    def own_values(self) -> dict[int, Role]:
        return {at: role for at, role in enumerate(self.roles) if role in VALUES and not self.is_shared[at]}

    @cached_property
    def clauses(self) -> list[list[int]]:
        runs = groupby(range(len(self.words)), lambda at: self.roles[at] == "pause")
        return [list(places) for is_pause, places in runs if not is_pause]

    @cached_property
    def kinds(self) -> set[Role]:
        """Of the values that it gives the subject, rather than mentions in passing."""
        main = [at for clause in self.clauses if set(clause) & set(self.shared) for at in clause]
        return {self.own_values[at] for at in main if at in self.own_values} or set(self.own_values.values())

    def shared_weight(self, *roles: Role) -> float:
        return sum(
            {self.words[at].identity: self.words[at].weight for at in self.shared if self.roles[at] in roles}.values()
        )

    @cached_property
    def own_nouns(self) -> float:
        return sum(
            word.weight for at, word in enumerate(self.words) if self.roles[at] == "word" and not self.is_shared[at]
        )

    @cached_property
    def own_verbs(self) -> bool:
        return any(role == "verb" and not self.is_shared[at] for at, role in enumerate(self.roles))

    @cached_property
    def names_its_number(self) -> bool:
        """Whether a name of its own says what its number is of, as in `requires Node 18`."""
        kinds = list(self.own_values.values())
        return "number" in kinds and kinds[0] == "name"

    @cached_property
    def opens_with_its_number(self) -> bool:
        """Whether a number of its own follows a shared first word, and it goes on to say something else."""
        return self.own_values.get(1) == "number" and self.is_shared[0] and bool(self.own_nouns or self.own_verbs)

    @cached_property
    def is_numbered(self) -> bool:
        """Whether a number of its own picks one of a kind and another follows, as in `row 3 with variety 7`."""
        first, *others = [at for at in self.own_values if self.words[at].role == "number"] or [0]
        return self.is_english and bool(others) and first - 1 in self.shared and self.roles[first - 1] == "word"

    @cached_property
    def has_own_unit(self) -> bool:
        return any(role == "number" != self.words[at].role for at, role in self.own_values.items())

    @cached_property
    def says_more(self) -> bool:
        """Whether it has a noun or a verb of its own before it gets to its value."""
        own = (at for at in range(self._end) if not self.is_shared[at] and at not in self.own_values)
        return any(self.roles[at] in ("word", "verb") for at in own)

    @cached_property
    def _end(self) -> int:
        """Where it has named both the subject and a value. What follows is a reason or the like."""
        return max(self.shared[-1], min(self.own_values)) if self.own_values and self.shared else len(self.words)

    @cached_property
    def share(self) -> float:
        """How much of it is shared, apart from its values. What it only adds counts for less."""
        shared = whole = 0.0
        for clause in self.clauses:
            is_aside = set(clause).isdisjoint(self.shared)
            for at in {self.words[at].identity: at for at in reversed(clause) if at not in self.own_values}.values():
                weight = self.words[at].weight
                shared += weight * self.is_shared[at]
                whole += weight * (_ASIDE if not self.is_shared[at] and (is_aside or at > self._end) else 1)
        return shared / whole if whole else 0

    def beside(self, at: int, step: int) -> tuple[list[str], list[int]]:
        """The links next to a word on one side, and then the run of words there that the other statement lacks."""
        links, own = list[str](), list[int]()
        at += step
        while 0 <= at < len(self.words) and self.roles[at] == "link":
            links.append(self.words[at].text.lower())
            at += step
        while 0 <= at < len(self.words) and self.roles[at] in (*NOUNS, "number") and not self.is_shared[at]:
            if own and self.roles[at] != self.roles[own[0]]:
                break
            own.append(at)
            at += step
        return links, own if sum(self.words[at].weight for at in own) >= 1 else []

    def narrows(self, step: int) -> bool:
        """Whether a noun of its own stands right before or after a shared one, as in `inference batch size`."""
        besides = (self.beside(at, step) for at in self.shared if self.roles[at] in NOUNS)
        return any(own and not links and self.roles[own[0]] == "word" for links, own in besides)

    def has_values_beyond(self, places: list[int]) -> bool:
        return bool(self.own_values.keys() - places)

    def _is_part_of_a_value(self, at: int) -> bool:
        """As are `Java` in `Java 21`, and `days` in `30 days`."""
        is_before = self.roles[at] == "name" and "number" in self.roles[at + 1 : at + 2]
        return is_before or (at > 0 and self.roles[at - 1] == "number")

    def is_in_subject(self, at: int) -> bool:
        """Most languages name the subject first."""
        naming = [shared for shared in self.shared if not self._is_part_of_a_value(shared)]
        return 2 * sum(shared > at for shared in naming) >= len(naming or self.shared)


def likeness(earlier: str, later: str, language: str) -> float:
    """Above 0 if both are on one subject, and the higher the surer. Below 0 if they name two things of a kind."""
    share, needed = _compare(earlier, later, language)
    return share if round(share, 2) >= needed or share < 0 else 0


def may_continue(earlier: str, later: str, language: str) -> bool:
    """Too unsure for marking the earlier one, but enough for choosing between two answers to a question."""
    share, needed = _compare(earlier, later, language)
    return share >= needed * _LENIENCE


@lru_cache(maxsize=16384)
def _compare(earlier: str, later: str, language: str) -> tuple[float, float]:
    """How much of their wording they share, and how much they must."""
    if max(len(earlier), len(later)) > LONGEST_STATEMENT:
        return float(earlier == later), 1
    first, second = wording_of(earlier, language), wording_of(later, language)
    if max(_overlap(first, second), _overlap(second, first)) < _LEAST_OVERLAP:
        return 0, 1
    if first.is_english != second.is_english:  # A short text in another language can pass for English.
        first, second = (wording_of(text, language, may_be_english=False) for text in (earlier, later))
    old, new = _Side(first, second), _Side(second, first)
    share = math.sqrt(old.share * new.share)
    if share < _LITTLE * _LENIENCE or max(old.shared_weight(*NOUNS), new.shared_weight(*NOUNS)) < 1:
        return 0, 1
    if _name_two_things(old, new):
        return -1, 1
    return share, _NEVER if new.is_english and _add_up(earlier, old, later, new) else _share_needed(old, new)


def _overlap(one: Wording, other: Wording) -> float:
    """A quick look, which spares comparing most pairs."""
    words = [word for word in one.words if word.role in ("word", "verb", "name")]
    return sum(word.weight for word in words if other.holds(word)) / (sum(word.weight for word in words) or 1)


def _add_up(earlier: str, old: _Side, later: str, new: _Side) -> bool:
    """Whether two English statements with one frame are two rules or two deeds, of which neither ends the other."""
    if not _are_alike(old.words[0], new.words[0]) or "number" in old.kinds:
        return False
    if old.roles[0] == "verb" and old.tells_a_change and new.tells_a_change:  # `Added Redis to the image`.
        return all(side.own_values and side.is_in_subject(min(side.own_values)) for side in (old, new))
    if new.tells_a_change or not all(side.own_nouns or side.own_values for side in (old, new)):
        return False
    opens_with_an_adverb = old.roles[0] == "link" and old.roles[1:2] == ["verb"] and len(old.words[0].text) > 2
    are_bans = NEGATION.search(earlier.lower()) and NEGATION.search(later.lower())
    return opens_with_an_adverb or bool(are_bans)


def _share_needed(old: _Side, new: _Side) -> float:
    if old.shared == [len(old.words) - 1] and old.roles[-1] == "name":
        return _NEVER  # After `VAT is calculated by Avalara`, most news of Avalara is no change to that.
    if old.kinds and new.kinds and old.kinds.isdisjoint(new.kinds):
        return _NEVER
    # `Moved from Redis to Postgres` repeats the value that it replaces.
    repeats_a_value = any(old.roles[at] in new.kinds and at > old.shared[0] for at in old.shared)
    is_a_swap = bool(new.kinds) and (bool(old.kinds) or repeats_a_value)
    if ("number" in old.kinds) != ("number" in new.kinds) and not repeats_a_value:
        return _MOST if is_a_swap or new.tells_a_change else _NEVER
    if new.tells_a_change:
        if is_a_swap:
            return _LITTLE
        if new.is_english and (old.kinds or new.kinds):
            return _MOST if old.own_verbs and not old.kinds else _MUCH
        return _SOME
    if (old.names_its_number and new.names_its_number) or (old.has_own_unit and new.has_own_unit and new.says_more):
        return _ALL if old.shared_weight("word") > 1 else _NEVER
    if new.is_english:
        return _share_for_saying_it_again(old, new, is_a_swap)
    return _SOME if is_a_swap else _NEVER if old.kinds or new.kinds else _MUCH


def _share_for_saying_it_again(old: _Side, new: _Side, is_a_swap: bool) -> float:
    """An English statement that tells of no change must say the same thing as the old one, with another value."""
    if new.narrows(-1) or (not is_a_swap and (new.narrows(1) or (old.kinds and (old.own_verbs or new.own_verbs)))):
        return _NEVER
    # `The user's parents` narrows `the user`.
    if (old.own_verbs and new.own_verbs) or (new.narrows(1) and not old.narrows(1)):
        return _ALL
    if is_a_swap:
        return _MOST if old.says_more and new.says_more else _SOME
    # A value need not look like one, as `npm` does not. It is then the only noun that its statement adds.
    have_values = all(
        side.kinds or side.own_nouns == 1 or not (side.own_nouns or side.own_verbs) for side in (old, new)
    )
    # `Use tabs for indentation` names a purpose, which has one value. `User likes coffee` does not.
    frame = (*NOUNS, "verb") if old.roles[0] == "verb" else NOUNS
    are_framed_alike = old.shared_weight("word") >= 1 and old.shared_weight(*frame) > 1
    return _MUCH if have_values and are_framed_alike else _ALL


def _name_two_things(old: _Side, new: _Side) -> bool:
    """Whether each has a word of its own in the same place, which is no value but says what is meant."""
    if all(side.own_values.get(0) == "name" and not side.words[0].text.isalpha() for side in (old, new)):
        return True  # Each opens with another file or symbol.
    if old.opens_with_its_number and new.opens_with_its_number:
        return True  # As in `Issue 12 was a race`, the number says which one is meant.
    if old.is_numbered and new.is_numbered:
        return True
    for here in old.shared:
        for there in new.shared:
            if old.roles[here] != "verb" and _are_alike(old.words[here], new.words[there]):
                for step in (-1, 1):
                    (old_links, ours), (new_links, theirs) = old.beside(here, step), new.beside(there, step)
                    is_parallel = ours and theirs and old_links == new_links
                    if is_parallel and _are_qualifiers(old, ours, new, theirs, step, bool(old_links)):
                        return True
    return not _scopes(old).isdisjoint(_scopes(new)) and bool(old.own_values and new.own_values)


def _are_qualifiers(old: _Side, ours: list[int], new: _Side, theirs: list[int], step: int, is_linked: bool) -> bool:
    are_words = old.roles[ours[0]] == new.roles[theirs[0]] == "word"
    if old.has_values_beyond(ours) and new.has_values_beyond(theirs):
        if (old.is_in_subject(ours[0]) and new.is_in_subject(theirs[0])) or (are_words and is_linked and step > 0):
            return True
        # Only in English can the rest of a noun be told from the verb that follows it.
        return old.is_english and not is_linked and "number" not in (old.roles[ours[0]], new.roles[theirs[0]])
    is_last = ours[-1] == len(old.words) - 1 or old.roles[ours[-1] + 1] == "pause"
    qualifies = (step < 0 or not is_last) if old.is_english else step < 0 and old.is_in_subject(ours[0])
    return are_words and not is_linked and qualifies


def _scopes(side: _Side) -> set[str]:
    """The links that lead from a value to a word of its own, as in `30 seconds in staging`."""
    found = set()
    for at in side.own_values:
        last = at + 1 if at + 1 in side.shared else at
        links, own = side.beside(last, 1)
        if links and own and side.roles[own[0]] == "word":
            found.add(links[0])
    return found


def _are_alike(one: WordForm, other: WordForm) -> bool:
    return not one.keys.isdisjoint(other.keys)
