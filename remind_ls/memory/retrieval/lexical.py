"""Rank nodes by words: BM25 over a block's own, then again with what surrounds the best blocks."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from remind_ls.memory.retrieval.index import Counts, Index
from remind_ls.memory.retrieval.layouts import Layout, layouts_of
from remind_ls.store.places import Narrowing
from remind_ls.syntax.matching import passage
from remind_ls.syntax.queries import Query, Term

P = dict(  # noqa: C408
    k=1.2,
    p1=0.4,
    n1=0.25,
    p2=0.2,
    n2=0.15,
    head=0.5,
    title=0.7,
    tag=0.3,
    note=0.3,
    own=0.2,
    lead=0.0,
    pair=0.0,
    named=0.5,
    only=0,
    reach=1,
    seeds=80,
    leadidf=0,
)
_BEST_TITLES = 12
_COMPLETION = 0.3
_SHORTEST_PREFIX = 3


class Clue(NamedTuple):
    term: Term
    weight: float
    counts: Counts
    titled: set[int]
    tagged: set[int]


def rank(index: Index, query: Query, narrowing: Narrowing, wanted: int) -> dict[int, float]:
    clues = list(_clues(index, query))
    allowed = index.satisfying(query.condition) if query.condition else None
    rough = _rough(clues, allowed)
    seeds = admitted(index, sorted(rough, key=rough.__getitem__, reverse=True), narrowing, wanted + P["seeds"])
    named = _named(index, clues, narrowing)
    layouts = layouts_of(index, {*seeds.values(), *named})
    tops = set(index.session.store.places.tops(named)) if allowed is None else set()
    chosen: dict[int, set[int]] = defaultdict(set)
    for key, file in seeds.items():
        chosen[file].update(layouts[file].around(layouts[file].places[key], P["reach"]))
    for file in named:
        places = layouts[file].places
        best = heapq.nlargest(3, places.keys() & rough.keys(), key=rough.__getitem__)
        chosen[file].update(places[key] for key in (*best, *(tops & places.keys())))
    leads = [(clue.weight, index.opening_with(clue.term)) for clue in clues if P["lead"] and len(clue.term.words) == 1]
    pairs = [
        (min(a.weight, b.weight), index.counts(Term(a.term.words + b.term.words)))
        for a, b in pairwise(clues)
        if P["pair"] and not a.counts.keys().isdisjoint(b.counts)
    ]
    scores = {}
    for file, places in chosen.items():
        layout = layouts[file]
        borrow = allowed is None and len(query.terms) > 1 and P["only"]
        places = [at for at in places if borrow or layout.keys[at] in rough or layout.keys[at] in tops]
        for at, score in zip(places, _in_context(clues, file, layout, places), strict=True):
            key = layout.keys[at]
            scores[key] = score + P["own"] * rough.get(key, 0) + named.get(file, 0) * P["named"]
            scores[key] += sum(P["lead"] * (w if P["leadidf"] else 1) for w, keys in leads if key in keys) + sum(
                P["pair"] * w for w, keys in pairs if key in keys
            )
        for at in places:
            if (key := layout.keys[at]) not in rough and key not in tops:
                lenders = (layout.keys[near] for near in layout.around(at, 1))
                scores[key] = min(scores[key], 0.75 * max(scores.get(one, 0) for one in lenders if one in rough))
    if narrowing._replace(files=None) != Narrowing():
        scores = {key: scores[key] for key in index.session.store.places.files_of(scores, narrowing)}
    return scores


def admitted(index: Index, keys: Iterable[int], narrowing: Narrowing, wanted: int) -> dict[int, int]:
    """The first of some nodes that the filters let through, each with its file."""
    found: dict[int, int] = {}
    waiting, size = iter(keys), wanted
    while len(found) < wanted and (batch := list(islice(waiting, size))):
        files = index.session.store.places.files_of(batch, narrowing)
        found |= islice(((key, files[key]) for key in batch if key in files), wanted - len(found))
        size *= 4
    return found


def _clues(index: Index, query: Query) -> Iterator[Clue]:
    def clue(term: Term, least_holders: int = 0) -> Clue:
        counts = index.counts(term)
        holders = max(len(counts), least_holders)
        rarity = math.log(1 + (index.size - holders + 0.5) / (holders + 0.5))
        return Clue(term, term.weight * rarity, counts, index.titled(term), index.tagged(term))

    for term in query.terms:
        if term.ending != "typing":
            yield clue(term)
            continue
        yield (whole := clue(term._replace(ending="whole")))
        if not whole.counts:
            yield clue(term._replace(ending="open"))
        elif len(term.words[-1]) >= _SHORTEST_PREFIX:
            longer = clue(Term(term.words, "open", term.weight * _COMPLETION))
            counts = {key: longer.counts[key] for key in longer.counts.keys() - whole.counts.keys()}
            yield longer._replace(counts=counts, titled=longer.titled - whole.titled, tagged=set())


def _rough(clues: Sequence[Clue], allowed: set[int] | None) -> dict[int, float]:
    scores: dict[int, float] = {}
    k = P["k"]
    for clue in clues:
        top, before = clue.weight * (k + 1), scores.get
        scores |= {key: before(key, 0) + top * count / (count + k) for key, count in clue.counts.items()}
    return scores if allowed is None else {key: scores[key] for key in sorted(allowed)}


def _named(index: Index, clues: Sequence[Clue], narrowing: Narrowing) -> dict[int, float]:
    """The files that the query most nearly names, each with how fully it does."""
    totals: dict[int, float] = defaultdict(float)
    for clue in clues:
        for file in clue.titled if narrowing.files is None else clue.titled & narrowing.files:
            totals[file] += clue.weight
    named = {}
    for file, names in index.session.store.titles.of(
        heapq.nlargest(_BEST_TITLES * 5, totals, key=totals.__getitem__)
    ).items():
        best = 0.0
        for name in index.names(names)[1:]:
            text = passage(name, index.language)
            held = [clue for clue in clues if file in clue.titled and text.places(clue.term)]
            share = min(sum(len(clue.term.words) for clue in held) / max(text.length, 1), 1)
            best = max(best, share**2 * sum(clue.weight for clue in held))
        named[file] = best
    return {file: named[file] for file in heapq.nlargest(_BEST_TITLES, named, key=named.__getitem__) if named[file]}


def _in_context(clues: Sequence[Clue], file: int, layout: Layout, places: Sequence[int]) -> list[float]:
    scores = [0.0] * len(places)
    k = P["k"]
    near = ((0, 1), (1, P["p1"]), (-1, P["n1"]), (2, P["p2"]), (-2, P["n2"]))
    above = [list(layout.above(at)) for at in places]
    for clue in clues:
        held = {layout.places[key]: clue.counts[key] for key in clue.counts.keys() & layout.places.keys()}
        everywhere = P["title"] * (file in clue.titled) + P["tag"] * (file in clue.tagged)
        if not held and not everywhere:
            continue
        share = len(held) / (len(layout.keys) * 0.05 + 1)
        everywhere += P["note"] * share / (share + 1)
        spread: dict[int, float] = defaultdict(float)
        for at, count in held.items():
            for step, weight in near:
                spread[at + step] += weight * count
        top = clue.weight * (k + 1)
        for number, at in enumerate(places):
            count = everywhere + spread.get(at, 0) + P["head"] * (not held.keys().isdisjoint(above[number]))
            scores[number] += top * count / (count + k)
    return scores
