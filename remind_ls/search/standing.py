"""Which episodes are current, and which are replaced or are earlier statements on their subject.

That one replaces another is recorded. That two are on one subject is a guess from their wording, which is made anew
for each question and only ever orders and marks them. Call all of this while `reading`.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from remind_ls.english.claims import claim_in, disagree
from remind_ls.english.gist import Gist
from remind_ls.search.node_index import NodeIndex
from remind_ls.search.postings import rarity
from remind_ls.search.subjects import LONGEST_STATEMENT, likeness
from remind_ls.search.wording import NOUNS, WordForm, wording_of
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.store.search.filters import of_kinds
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.query.parser import Term
from remind_ls.text.english_forms import STOP_WORDS
from remind_ls.text.words import is_unspaced, sentences_of, words_of
from remind_ls.verbs.session import Session

State = Literal["current", "replaced", "earlier"]

# These ask, or tell of one occasion, so no later one outdates them unless somebody says so.
_NO_STATEMENTS = ("task", "question", "outcome")
_NEIGHBOURS = 12
_WORDS_WEIGHED, _WORDS_USED = 24, 12
_MOST_LOOKED_UP, _MOST_COMPARED = 200, 500
_LONGEST_VALUE = 4
_ROUNDS = 3
_HOLDERS_OF_A_RARE_WORD = 3


class SubjectEpisode(NamedTuple):
    entry: EpisodeEntry
    row: EpisodeRow

    @property
    def age(self) -> tuple[float, int, str, int]:
        """It sorts the oldest first."""
        return self.row.created, len(self.row.path), self.row.path, self.row.line


class Standing(NamedTuple):
    state: State
    subject: tuple[SubjectEpisode, ...]
    """All that is known on its subject, itself included: the current one, and then the others, the latest first."""
    successor_id: str | None = None
    """The episode that replaced it, or for an earlier statement the current one."""

    @property
    def current(self) -> SubjectEpisode:
        return self.subject[0]


def standings(session: Session, rows: Iterable[EpisodeRow], as_of: float | None = None) -> dict[str, Standing]:
    """By id, the standing of these episodes and of the others on their subjects. Put the most important first."""
    return Subjects(session, as_of).standings(rows)


class Subjects:
    """The statements that the caller may see, as of a time. Make one for each question."""

    def __init__(self, session: Session, as_of: float | None = None, *, without: str = "") -> None:
        """`without` is the id of an episode that no search is to find."""
        self._without = without
        self._session = session
        self.as_of = as_of
        self._hidden = session.screen.hidden_file_ids()
        self._index = NodeIndex(session, within=[of_kinds(["episodes"])], as_of=as_of)
        self.language = self._index.language
        self._known: dict[str, SubjectEpisode] = {}
        """Those whose standing is worked out."""
        self._met: dict[str, SubjectEpisode] = {}
        self._texts: dict[str, str] = {}
        self._gists: dict[str, Gist] = {}
        self._looked_up: set[str] = set()

    def standings(self, rows: Iterable[EpisodeRow], most: int = _MOST_LOOKED_UP) -> dict[str, Standing]:
        """All of memory is searched for the first `most`. The rest are only compared with what has been met."""
        asked = [statement.entry.id for statement in self._learn(rows)][:most]
        waiting = [episode_id for episode_id in asked if episode_id not in self._looked_up]
        found: dict[str, Standing] = {}
        # The latest statement may be worded like the one before it, and unlike the first.
        for _ in range(_ROUNDS):
            for episode_id in waiting:
                self._looked_up.add(episode_id)
                self._look_up(self._known[episode_id])
            found = self._among_known()
            current = {found[episode_id].current.entry.id for episode_id in asked}
            waiting = sorted(current - self._looked_up)
            if not waiting:
                break
        return found

    def near(self, text: str) -> list[SubjectEpisode]:
        """The episodes that hold most of a text's rarer words, the nearest first."""
        words = dict.fromkeys(word for word in words_of(text[:LONGEST_STATEMENT])[0] if word not in STOP_WORDS)
        return self._holding([Term((word,)) for word in words][:_WORDS_WEIGHED])

    def akin(self, words: Iterable[WordForm]) -> list[SubjectEpisode]:
        """The statements with a word that starts like one of these."""
        starts = sorted(start for word in words for start in words_of(word.start)[0])[:_WORDS_USED]
        return list(filter(self.stands_alone, self._holding([Term((start,), "open") for start in starts])))

    def holders(self, word: WordForm) -> float:
        """How many episodes have it."""
        return self._index.holders(_term(word))

    def rarity(self, word: WordForm) -> float:
        return rarity([self._index], _term(word))

    def _holding(self, terms: list[Term]) -> list[SubjectEpisode]:
        index = self._index
        weights = {term: rarity([index], term) for term in terms if index.holders(term)}
        scores: dict[int, float] = {}
        used = heapq.nlargest(_WORDS_USED, weights, key=weights.__getitem__)
        for term, counts in index.postings(used, thorough=False).items():
            weight = weights[term]
            met_again = {key: scores[key] + weight for key in counts.keys() & scores.keys()}
            scores |= dict.fromkeys(counts, weight)
            scores |= met_again
        # There may be many thousands. Sorting twice, the newest first among equals, spares a call for each.
        best_first = sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)
        keys = index.first_admitted(best_first, _NEIGHBOURS)
        store = self._session.store
        ids = [episode_id for episode_id in store.places.episode_ids(keys) if episode_id != self._without]
        rows = {row.id: row for row in store.episodes.by_ids(ids, self._hidden)}
        return [found for found in (self._read(rows[key]) for key in ids if key in rows) if self._exists(found)]

    def _look_up(self, statement: SubjectEpisode) -> None:
        """Learn of the others on its subject."""
        if self._is_statement(statement):
            for other in filter(self._is_statement, self.near(self._texts[statement.entry.id])):
                if self._likeness(*sorted((statement, other), key=lambda member: member.age)) > 0:
                    self._learn([other.row])

    def _among_known(self) -> dict[str, Standing]:
        successors = self._successors()
        statements = sorted(self._known.values(), key=lambda member: member.age)
        subject_of = self._by_wording(statements)
        rivals = [(entry.id, rival) for entry, _ in statements for rival in rival_successors(entry)]
        for old, new in (*successors.items(), *rivals):
            if new in subject_of and subject_of[old] is not subject_of[new]:
                subject_of[new] += subject_of[old]
                subject_of |= {moved.entry.id: subject_of[new] for moved in subject_of[old]}
        found: dict[str, Standing] = {}
        for statement in statements:
            if statement.entry.id not in found:
                found |= _standings_in(subject_of[statement.entry.id], successors)
        return found

    def text_of(self, statement: SubjectEpisode) -> str:
        """As the caller may see it, and without the speaker's name if it is a turn in a conversation."""
        return self._gist(statement).text if self._speaker(statement) else self._texts[statement.entry.id]

    def stands_alone(self, statement: SubjectEpisode) -> bool:
        """Whether it is a statement that means what it says without those around it."""
        return self._is_statement(statement) and not self._speaker(statement)

    def _speaker(self, statement: SubjectEpisode) -> str:
        """`Database: Postgres` has none."""
        gist = self._gist(statement)
        is_a_turn = gist.text.count(" ") >= _LONGEST_VALUE or gist.text.endswith(("!", "."))
        return gist.speaker if is_a_turn else ""

    def _read(self, row: EpisodeRow) -> SubjectEpisode:
        if row.id not in self._met:
            self._met[row.id] = statement = SubjectEpisode(row.read(), row)
            # A secret must not decide what an agent is told.
            text = self._session.screen.text(statement.entry.content)
            # An imported rule has its headings in front.
            self._texts[row.id] = text.rpartition(" › ")[2] if "imported_from" in statement.entry.metadata else text
        return self._met[row.id]

    def _learn(self, rows: Iterable[EpisodeRow]) -> list[SubjectEpisode]:
        return [self._known.setdefault(row.id, self._read(row)) for row in rows]

    def _exists(self, statement: SubjectEpisode) -> bool:
        return not statement.entry.deleted and (self.as_of is None or statement.row.created <= self.as_of)

    def _is_statement(self, statement: SubjectEpisode) -> bool:
        text = self._texts[statement.entry.id]
        is_one = statement.entry.type not in _NO_STATEMENTS and not text.rstrip().endswith(("?", "？"))
        if not is_one or len(text) > LONGEST_STATEMENT or not self._exists(statement):
            return False
        # A turn in a conversation that goes on for several sentences is about many things.
        return not self._speaker(statement) or len(sentences_of(text.strip())) == 1

    def _successors(self) -> dict[str, str]:
        """Which episode replaced which. One that is gone replaces nothing, but one that is private still does."""
        table = self._session.store.episodes
        successors: dict[str, str] = {}
        waiting = list(self._known.values())
        while waiting:
            named = {entry.id: entry.metadata.get("superseded_by") for entry, _ in waiting}
            wanted = {new for new in named.values() if isinstance(new, str)}
            wanted.update(rival for entry, _ in waiting for rival in rival_successors(entry))
            rows = table.by_ids(wanted, ()) if wanted else []
            existing = {row.id for row in rows if self._exists(SubjectEpisode(row.read(), row))}
            successors |= {old: new for old, new in named.items() if isinstance(new, str) and new in existing - {old}}
            unknown = existing - self._known.keys()
            waiting = self._learn(table.by_ids(unknown, self._hidden)) if unknown else []
        return successors

    def _by_wording(self, oldest_first: Sequence[SubjectEpisode]) -> dict[str, list[SubjectEpisode]]:
        """Each statement continues the one subject that it is most like."""
        subject_of = {statement.entry.id: [statement] for statement in oldest_first}
        holders: dict[str, list[SubjectEpisode]] = defaultdict(list)
        beyond_reach = len(oldest_first) - _MOST_COMPARED
        for statement in filter(self._is_statement, oldest_first[max(beyond_reach, 0) :]):
            words = wording_of(self._texts[statement.entry.id], self.language).words
            keys = {key for word in words if word.role in ("word", "name") for key in word.keys}
            earlier = {other.entry.id: other for key in keys for other in holders[key][-2 * _NEIGHBOURS :]}
            scores = {other_id: self._likeness(other, statement) for other_id, other in earlier.items()}
            for other_id in sorted(earlier, key=lambda other: (scores[other], earlier[other].age), reverse=True):
                subject = subject_of[other_id]
                if scores[other_id] <= 0:
                    break
                if all(scores.get(member.entry.id, 0) > -scores[other_id] for member in subject):
                    subject.append(statement)
                    subject_of[statement.entry.id] = subject
                    break
            for key in keys:
                holders[key].append(statement)
        return subject_of

    def _likeness(self, earlier: SubjectEpisode, later: SubjectEpisode) -> float:
        source = earlier.entry.metadata.get("imported_from")
        if source and source == later.entry.metadata.get("imported_from"):
            return 0  # One file's rules hold side by side. The import itself supersedes one that was reworded.
        if len({self._speaker(earlier), self._speaker(later)} - {""}) > 1:
            return 0
        old, new = self._gist(earlier), self._gist(later)
        score = likeness(self.text_of(earlier), self.text_of(later), self.language)
        if score > 0 and _both_may_hold(self.text_of(earlier), self.text_of(later), self.language):
            return 0
        if score > 0 and self._share_only_a_common_word(earlier, later):
            return 0
        if score <= 0 and not (old.claim and new.claim and disagree(old.claim, new.claim)):
            return score
        ours, theirs = _unspoken_entities(old), _unspoken_entities(new)
        return -1 if ours and theirs and ours.isdisjoint(theirs) else score if score > 0 else 1

    def _share_only_a_common_word(self, earlier: SubjectEpisode, later: SubjectEpisode) -> bool:
        """As all that is said about `the user` does."""
        old, new = (wording_of(self.text_of(statement), self.language) for statement in (earlier, later))
        shared = {word.identity: word for word in old.words if word.role in (*NOUNS, "verb") and new.holds(word)}
        return len(shared) == 1 and all(self.holders(word) > _HOLDERS_OF_A_RARE_WORD for word in shared.values())

    def _gist(self, statement: SubjectEpisode) -> Gist:
        entry = statement.entry
        if entry.id not in self._gists:
            self._gists[entry.id] = Gist(entry, self._texts[entry.id])
        return self._gists[entry.id]


def _term(word: WordForm) -> Term:
    """The index knows a character of an unspaced script by the pairs that it is part of."""
    words = words_of(min(word.keys))[0][:1] if is_unspaced(word.text) else words_of(word.text)[0]
    return Term(tuple(words) or (word.text,))


def rival_successors(entry: EpisodeEntry) -> list[str]:
    """The episodes by which several people have each replaced it. Until they agree, none is ahead for being later."""
    sides = (side for field, sides in entry.disagreements if field == "superseded_by" for side in sides)
    return [side.value for side in sides if isinstance(side.value, str)]


def _both_may_hold(earlier: str, later: str, language: str) -> bool:
    """As `The API supports JSON` and `The API supports XML` do."""
    old, new = claim_in(earlier), claim_in(later)
    if old is None or new is None or old.exclusive or new.exclusive or old.negated != new.negated:
        return False
    has_a_number = any(word.role == "number" for word in wording_of(later, language).words)
    return not has_a_number and not wording_of(later, language).tells_a_change and earlier != later


def _unspoken_entities(gist: Gist) -> set[str]:
    """Those that were given for it and are not in its text. They say which thing `The limit is 5` is about."""
    given = gist.entities if gist.entry.given_entities else []
    return {named.id for named in given if named.name.lower() not in gist.text.lower()}


def _standings_in(members: list[SubjectEpisode], successors: dict[str, str]) -> dict[str, Standing]:
    latest_first = sorted(members, key=lambda member: member.age, reverse=True)
    current = next((member for member in latest_first if member.entry.id not in successors), latest_first[0])
    disputes = (rival_successors(entry) for entry, _ in members)
    rivals = {rival for dispute in disputes if current.entry.id in dispute for rival in dispute}
    subject = tuple(sorted(latest_first, key=lambda member: (member is not current, member.entry.id not in rivals)))
    found = {}
    for entry, _ in subject:
        if entry.id in successors:
            found[entry.id] = Standing("replaced", subject, successors[entry.id])
        elif entry is current.entry or entry.id in rivals:
            found[entry.id] = Standing("current", subject)
        else:
            found[entry.id] = Standing("earlier", subject, current.entry.id)
    return found
