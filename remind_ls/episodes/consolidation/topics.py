"""The built-in way of thinking: file each episode under the topic that says most about it.

A topic is an entity or a noun phrase that several episodes share. One that grows too large gets subtopics.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from remind_ls.english.claims import choice_in, claim_in
from remind_ls.english.gist import EFFECT, SPEAKER, STRATEGY, Gist
from remind_ls.english.noun_phrases import stems_in
from remind_ls.episodes.concepts.drafts import ConceptDraft
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.consolidation.answers import Answer, ConceptLink, Thought
from remind_ls.episodes.storage.writer import new_id

Topic = tuple[str, ...]
Unit = list[Gist]
"""Episodes that must stay together: they say the same, or give a value to the same thing."""

_LARGEST = 16
_DEEPEST = 4
_NEARLY_BEST = 0.7
_STAND_ALONE = ("fact", "decision", "preference", "spec", "plan", "outcome")
_MOST_RELATED = 3


def think(bench: ConceptEditor, pending: Sequence[Gist], earlier: Sequence[Gist], private: set[str]) -> Answer:
    """`earlier` went into no concept so far, and may find company now. Concepts at `private` paths are left alone."""
    return _Grouping(bench, [draft for draft in bench.drafts() if draft.path not in private]).run(pending, earlier)


class _Grouping:
    def __init__(self, bench: ConceptEditor, drafts: list[ConceptDraft]) -> None:
        self._bench, self._drafts = bench, drafts
        self._thoughts: dict[str, Thought] = {}
        self._members: dict[str, list[Gist]] = defaultdict(list)
        self._links: list[ConceptLink] = []
        self._fresh: set[str] = set()
        self._sizes = {draft.id: len(draft.sources) for draft in drafts}
        self._topics = {draft.id: draft.topic for draft in drafts}
        # Where a topic has run over into several notes, the smallest is the one to add to.
        self._homes = {
            draft.topic: draft.id for draft in sorted(drafts, key=lambda one: -len(one.sources)) if draft.topic
        }
        self._below: dict[Topic, set[str]] = defaultdict(set)
        for topic in self._homes:
            for depth, key in enumerate(topic):
                self._below[topic[:depth]].add(key)

    def run(self, pending: Sequence[Gist], earlier: Sequence[Gist]) -> Answer:
        self._fresh = {gist.id for gist in pending}
        units: dict[object, Unit] = {}
        settled = self._review_places({gist.id: gist for gist in pending})
        for gist in (*earlier, *pending):
            if gist.outcome and gist.outcome.strategy:
                if gist.id in self._fresh:
                    self._add_outcome(gist)
            elif gist.id not in settled:
                units.setdefault(gist.claim.about if gist.claim else (gist.speaker, gist.text.lower()), []).append(gist)
        known = self._known_claims() if any(unit[0].claim for unit in units.values()) else {}
        by_speaker = defaultdict(list)
        for key, unit in units.items():
            if key in known:
                self._add(known[key], unit)
            else:
                by_speaker[unit[0].speaker].append(unit)
        for speaker, theirs in by_speaker.items():
            root = (SPEAKER + speaker,) if speaker else ()
            for unit in self._divide(theirs, root, least=3 if speaker else 2):
                self._leave_alone(unit, root)
        self._relate()
        return Answer(list(self._thoughts.values()), self._links)

    def _review_places(self, pending: dict[str, Gist]) -> set[str]:
        """An edited episode stays where it is if it still belongs there. Returns those that do."""
        staying = set()
        for draft in self._drafts:
            for gist in (pending[one] for one in draft.sources if one in pending):
                keys = [key for key in draft.topic if not key.startswith(SPEAKER)]
                if not keys or (all(key in gist.keys for key in keys) and not (gist.outcome and gist.outcome.strategy)):
                    self._thought(draft.id).sources.append(gist.id)
                    staying.add(gist.id)
                else:
                    self._thought(draft.id).dropped.append(gist.id)
                    self._sizes[draft.id] -= 1
        return staying

    def _known_claims(self) -> dict[object, str]:
        lines = ((draft, line) for draft in self._drafts for line in draft.note.of("statement") if line.label)
        texts = (
            (draft, " ".join(line.text.split()))
            for draft, line in lines
            if line.cited and line.label not in ("Worked", "Failed")
        )
        facts = ((draft, choice_in(text) or claim_in(text)) for draft, text in texts)
        known: dict[object, str] = {claim.about: draft.id for draft, claim in facts if claim}
        for draft in self._bench.edited.values():
            known |= {
                g.claim.about: draft.id for g in self._bench.gists(draft.sources) if g.claim and g.id not in self._fresh
            }
        return known

    def _divide(self, units: list[Unit], topic: Topic, *, least: int) -> list[Unit]:
        """File what can be filed under subtopics of a topic, and return the rest."""
        existing, taken = self._below[topic], {part for key in topic for part in key.split()}
        keys = [
            {key: weight for key, weight in unit[-1].keys.items() if not taken.issuperset(key.split())}
            for unit in units
        ]
        sizes = [2 if len(unit) > 1 else 1 for unit in units]
        counts = Counter(key for own, size in zip(keys, sizes, strict=True) for key in (*own,) * size)
        nouns = Counter(key for unit in units for key in unit[-1].nouns)
        fit = {key for key, count in counts.items() if count >= least and nouns[key] >= count / 4} | existing
        holders: dict[str, list[int]] = defaultdict(list)
        for index, own in enumerate(keys):
            usable = {key: weight for key, weight in own.items() if key in fit}
            enough = max(usable.values(), default=0) * _NEARLY_BEST
            for key in (key for key, weight in usable.items() if weight >= enough):
                holders[key].append(index)

        placed: set[int] = set()

        def score(key: str) -> float:
            holders[key] = free = [index for index in holders[key] if index not in placed]
            size = len(free) + 2 * (key in existing)
            if not free or (size < least and len(units[free[0]]) < least):
                return 0
            return sum(keys[index][key] for index in free) / len(free) * math.log(1 + min(size, _LARGEST / 2))

        heap = sorted((-score(key), -len(holders[key]), key) for key in list(holders))
        while heap:
            before, _, key = heapq.heappop(heap)
            if (now := score(key)) and now < -before - 1e-9:
                heapq.heappush(heap, (-now, -len(holders[key]), key))
            elif now and any(gist.id in self._fresh for index in holders[key] for gist in units[index]):
                placed.update(holders[key])
                self._place([units[index] for index in holders[key]], (*topic, key))
        return [unit for index, unit in enumerate(units) if index not in placed]

    def _place(self, units: list[Unit], topic: Topic) -> None:
        is_full = len(units) + self._sizes.get(self._homes.get(topic, ""), 0) > _LARGEST
        if len(topic) < _DEEPEST and (is_full or self._below[topic]):
            units = self._divide(units, topic, least=3 if is_full else _LARGEST)
        for index, unit in enumerate(units):
            home = self._homes.get(topic)
            # A few more are better than another note for one or two.
            if home is None or self._sizes[home] >= _LARGEST * (2 if index >= len(units) - 3 else 1.5):
                home = self._open(topic)
            self._add(home, unit)

    def _leave_alone(self, unit: Unit, root: Topic) -> None:
        """What matters by itself gets a concept, under its best key, where later episodes find it."""
        last = unit[-1]
        if last.id in self._fresh and (
            any(gist.kind in _STAND_ALONE for gist in unit) or (len(unit) > 1 and last.keys)
        ):
            best = max(
                last.keys,
                key=lambda key: (
                    key in last.nouns,
                    last.keys[key] / (1.6 if " " in key and key not in last.names else 1),
                ),
                default=None,
            )
            topic = (*root, best) if best else ()
            home = self._homes.get(topic) if topic else None
            self._add(home if home and self._sizes[home] < _LARGEST else self._open(topic), unit)

    def _add_outcome(self, gist: Gist) -> None:
        """One concept for what was tried, which causes another for what came of it."""
        assert gist.outcome
        strategy, effect, result, _ = gist.outcome
        tried = " ".join(sorted(set(stems_in(strategy)))) or strategy.lower()
        came = " ".join(sorted(set(stems_in(effect)) - set(tried.split())))
        topics = (STRATEGY + tried,), (f"{EFFECT}{result} {came if ' ' in came else f'{tried} {came}'}",)
        cause, consequence = (self._homes.get(topic) or self._open(topic) for topic in topics)
        self._add(cause, [gist])
        self._add(consequence, [gist])
        opposite = {"success": "failure", "failure": "success"}.get(result)
        causes = [(link.target, link.context) for link in self._links if link.source == cause and link.type == "causes"]
        if self._bench.draft(cause):
            causes += [(key[1], one.context) for key, one in self._bench.edit(cause).relations.items()]
        self._links += [ConceptLink(consequence, other, "contradicts", 0.6) for other, was in causes if was == opposite]
        self._links.append(ConceptLink(cause, consequence, "causes", 0.5 if result == "partial" else 0.8, result))

    def _relate(self) -> None:
        for concept_id, gists in self._members.items():
            topic = self._topics[concept_id]
            if not topic or topic[0].startswith(EFFECT):
                continue
            root = topic[: topic[0].startswith(SPEAKER)]
            if len(topic) > len(root) + 1 and (parent := self._homes.get(topic[:-1])):
                self._links.append(ConceptLink(concept_id, parent, "part_of", 0.7))
            # A plain word in common is weak evidence, and an entity is strong.
            shared = Counter(key for gist in gists for key in (*gist.keys, *gist.names) if key not in topic)
            near = [
                (key, count)
                for key, count in shared.most_common(20)
                if count >= max(2, len(gists) / 4) and (*root, key) in self._homes
            ]
            for key, count in near[:_MOST_RELATED]:
                other, strength = self._homes[*root, key], round(min(0.4 + 0.4 * count / len(gists), 0.8), 1)
                if topic[0].startswith(STRATEGY):
                    self._links.append(ConceptLink(concept_id, other, "part_of", strength))
                else:
                    self._links.append(ConceptLink(concept_id, other, "correlates", strength))

    def _thought(self, concept_id: str) -> Thought:
        return self._thoughts.setdefault(concept_id, Thought(concept_id, False))

    def _open(self, topic: Topic) -> str:
        concept_id = new_id()
        self._thoughts[concept_id] = Thought(concept_id, True, confidence=0.5, topic=topic)
        self._homes[topic], self._topics[concept_id], self._sizes[concept_id] = concept_id, topic, 0
        return concept_id

    def _add(self, concept_id: str, gists: Iterable[Gist]) -> None:
        self._members[concept_id] += (gists := list(gists))
        self._thought(concept_id).sources += (gist.id for gist in gists)
        self._sizes[concept_id] = self._sizes.get(concept_id, 0) + 1
        self._topics.setdefault(concept_id, ())
