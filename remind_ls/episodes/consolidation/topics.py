"""Consolidation without a model: file each episode under the topic that says most about it.

A topic is an entity or a noun phrase that several episodes share. One that grows too large gets subtopics.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from remind_ls.english.claims import choice_in, claim_in
from remind_ls.english.gist import EFFECT, SPEAKER, STRATEGY, Gist
from remind_ls.english.noun_phrases import stems_in
from remind_ls.episodes.concepts.drafts import ConceptDraft
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.consolidation.answers import Answer, ConceptLink, ConceptProposal
from remind_ls.episodes.storage.writer import new_id

Topic = tuple[str, ...]
Unit = list[Gist]
"""Episodes that must stay together: they say the same, or give a value to the same thing."""

_LARGEST = 16
_DEEPEST = 4
_NEARLY_BEST = 0.7
_STAND_ALONE = ("fact", "decision", "preference", "spec", "plan", "outcome")
_MOST_RELATED = 3


def group_by_topic(
    editor: ConceptEditor, pending: Sequence[Gist], earlier: Sequence[Gist], private: set[str]
) -> Answer:
    """Put pending episodes into concepts, old or new. Concepts at `private` paths are left alone.

    `earlier` episodes went into no concept so far, and may now be grouped with the pending ones.
    """
    return _Grouping(editor, [draft for draft in editor.drafts() if draft.path not in private]).run(pending, earlier)


class _Grouping:
    def __init__(self, editor: ConceptEditor, drafts: list[ConceptDraft]) -> None:
        self._editor, self._drafts = editor, drafts
        self._proposals: dict[str, ConceptProposal] = {}
        self._members: dict[str, list[Gist]] = defaultdict(list)
        self._links: list[ConceptLink] = []
        self._pending_ids: set[str] = set()
        self._sizes = {draft.id: len(draft.sources) for draft in drafts}
        self._topics = {draft.id: draft.topic for draft in drafts}
        # Where a topic has run over into several notes, the smallest is the one to add to.
        self._concept_for = {
            draft.topic: draft.id for draft in sorted(drafts, key=lambda draft: -len(draft.sources)) if draft.topic
        }
        self._subtopics: dict[Topic, set[str]] = defaultdict(set)
        for topic in self._concept_for:
            for depth, key in enumerate(topic):
                self._subtopics[topic[:depth]].add(key)

    def run(self, pending: Sequence[Gist], earlier: Sequence[Gist]) -> Answer:
        self._pending_ids = {gist.id for gist in pending}
        units: dict[object, Unit] = {}
        settled = self._review_places({gist.id: gist for gist in pending})
        for gist in (*earlier, *pending):
            if gist.outcome and gist.outcome.strategy:
                if gist.id in self._pending_ids:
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
                self._place_alone(unit, root)
        self._relate()
        return Answer(list(self._proposals.values()), self._links)

    def _review_places(self, pending: dict[str, Gist]) -> set[str]:
        """An edited episode stays where it is if it still belongs there. Returns those that do."""
        staying = set()
        for draft in self._drafts:
            for gist in (pending[source] for source in draft.sources if source in pending):
                keys = [key for key in draft.topic if not key.startswith(SPEAKER)]
                if not keys or (all(key in gist.keys for key in keys) and not (gist.outcome and gist.outcome.strategy)):
                    self._proposal(draft.id).sources.append(gist.id)
                    staying.add(gist.id)
                else:
                    self._proposal(draft.id).dropped.append(gist.id)
                    self._sizes[draft.id] -= 1
        return staying

    def _known_claims(self) -> dict[object, str]:
        """The concept that already says something about each subject, so that a new value lands beside the old."""
        known: dict[object, str] = {}
        for draft in self._drafts:
            for line in draft.note.of("statement"):
                if line.label and line.cited and line.label not in ("Worked", "Failed"):
                    text = " ".join(line.text.split())
                    claim = choice_in(text) or claim_in(text)
                    if claim:
                        known[claim.about] = draft.id
        for draft in self._editor.edited.values():
            for gist in self._editor.gists(draft.sources):
                if gist.claim and gist.id not in self._pending_ids:
                    known[gist.claim.about] = draft.id
        return known

    def _divide(self, units: list[Unit], topic: Topic, *, least: int) -> list[Unit]:
        """File what can be filed under subtopics of a topic, and return the rest."""
        existing = self._subtopics[topic]
        taken = {part for key in topic for part in key.split()}
        keys = [
            {key: weight for key, weight in unit[-1].keys.items() if not taken.issuperset(key.split())}
            for unit in units
        ]
        sizes = [2 if len(unit) > 1 else 1 for unit in units]
        counts = Counter(key for own, size in zip(keys, sizes, strict=True) for key in list(own) * size)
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
            size = len(free) + 2 if key in existing else len(free)
            if not free or (size < least and len(units[free[0]]) < least):
                return 0
            return sum(keys[index][key] for index in free) / len(free) * math.log(1 + min(size, _LARGEST / 2))

        # A key's score falls as other keys take its units, so it is worked out again when it comes to the top.
        heap = sorted((-score(key), -len(holders[key]), key) for key in list(holders))
        while heap:
            before, _, key = heapq.heappop(heap)
            now = score(key)
            if now and now < -before - 1e-9:
                heapq.heappush(heap, (-now, -len(holders[key]), key))
            elif now and any(gist.id in self._pending_ids for index in holders[key] for gist in units[index]):
                placed.update(holders[key])
                self._place([units[index] for index in holders[key]], (*topic, key))
        return [unit for index, unit in enumerate(units) if index not in placed]

    def _place(self, units: list[Unit], topic: Topic) -> None:
        is_full = len(units) + self._sizes.get(self._concept_for.get(topic, ""), 0) > _LARGEST
        if len(topic) < _DEEPEST and (is_full or self._subtopics[topic]):
            units = self._divide(units, topic, least=3 if is_full else _LARGEST)
        for index, unit in enumerate(units):
            concept_id = self._concept_for.get(topic)
            # A few more are better than another note for one or two.
            if concept_id is None or self._sizes[concept_id] >= _LARGEST * (2 if index >= len(units) - 3 else 1.5):
                concept_id = self._new_concept(topic)
            self._add(concept_id, unit)

    def _place_alone(self, unit: Unit, root: Topic) -> None:
        """What matters by itself gets a concept, under its best key, where later episodes find it."""
        last = unit[-1]
        matters = any(gist.kind in _STAND_ALONE for gist in unit) or (len(unit) > 1 and last.keys)
        if last.id not in self._pending_ids or not matters:
            return

        def worth(key: str) -> tuple[bool, float]:
            is_phrase = " " in key and key not in last.names
            return key in last.nouns, last.keys[key] / 1.6 if is_phrase else last.keys[key]

        best = max(last.keys, key=worth, default=None)
        topic = (*root, best) if best else ()
        concept_id = self._concept_for.get(topic) if topic else None
        self._add(concept_id if concept_id and self._sizes[concept_id] < _LARGEST else self._new_concept(topic), unit)

    def _add_outcome(self, gist: Gist) -> None:
        """One concept for what was tried, which causes another for what came of it."""
        assert gist.outcome
        strategy, effect, result, _ = gist.outcome
        tried = " ".join(sorted(set(stems_in(strategy)))) or strategy.lower()
        came = " ".join(sorted(set(stems_in(effect)) - set(tried.split())))
        topics = (STRATEGY + tried,), (f"{EFFECT}{result} {came if ' ' in came else f'{tried} {came}'}",)
        cause, consequence = (self._concept_for.get(topic) or self._new_concept(topic) for topic in topics)
        self._add(cause, [gist])
        self._add(consequence, [gist])
        opposite = {"success": "failure", "failure": "success"}.get(result)
        causes = [(link.target, link.context) for link in self._links if link.source == cause and link.type == "causes"]
        if self._editor.draft(cause):
            causes += [(key[1], relation.context) for key, relation in self._editor.edit(cause).relations.items()]
        self._links += [ConceptLink(consequence, other, "contradicts", 0.6) for other, was in causes if was == opposite]
        self._links.append(ConceptLink(cause, consequence, "causes", 0.5 if result == "partial" else 0.8, result))

    def _relate(self) -> None:
        for concept_id, gists in self._members.items():
            topic = self._topics[concept_id]
            if not topic or topic[0].startswith(EFFECT):
                continue
            root = topic[:1] if topic[0].startswith(SPEAKER) else ()
            parent = self._concept_for.get(topic[:-1])
            if parent and len(topic) > len(root) + 1:
                self._links.append(ConceptLink(concept_id, parent, "part_of", 0.7))
            # A plain word in common is weak evidence, and an entity is strong.
            shared = Counter(key for gist in gists for key in (*gist.keys, *gist.names) if key not in topic)
            near = [
                (key, count)
                for key, count in shared.most_common(20)
                if count >= max(2, len(gists) / 4) and (*root, key) in self._concept_for
            ]
            for key, count in near[:_MOST_RELATED]:
                other = self._concept_for[*root, key]
                strength = round(min(0.4 + 0.4 * count / len(gists), 0.8), 1)
                if topic[0].startswith(STRATEGY):
                    self._links.append(ConceptLink(concept_id, other, "part_of", strength))
                else:
                    self._links.append(ConceptLink(concept_id, other, "correlates", strength))

    def _proposal(self, concept_id: str) -> ConceptProposal:
        return self._proposals.setdefault(concept_id, ConceptProposal(concept_id, False))

    def _new_concept(self, topic: Topic) -> str:
        concept_id = new_id()
        self._proposals[concept_id] = ConceptProposal(concept_id, True, confidence=0.5, topic=topic)
        self._concept_for[topic] = concept_id
        self._topics[concept_id] = topic
        self._sizes[concept_id] = 0
        return concept_id

    def _add(self, concept_id: str, gists: Sequence[Gist]) -> None:
        self._members[concept_id] += gists
        self._proposal(concept_id).sources += (gist.id for gist in gists)
        self._sizes[concept_id] = self._sizes.get(concept_id, 0) + 1
        self._topics.setdefault(concept_id, ())
