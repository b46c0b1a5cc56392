"""A workspace's search index as one caller may see it, narrowed by a query's filters.

All ranking of nodes starts from these lists. They hold no private note, no forgotten text and no word of a secret, so
neither a hit, nor its absence, nor a score can tell an agent about those.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate, chain, compress

from remind_ls.search.index import Counts, Index, first_admitted, length_scale, roughly
from remind_ls.search.layout import Layout
from remind_ls.search.note_facts import WorkspaceFacts
from remind_ls.store.search.conditions import Condition, all_of
from remind_ls.store.search.filters import (
    FilterContext,
    conditions_of,
    outside_files,
    tag_key,
    written_by,
)
from remind_ls.store.search.fulltext import Translation
from remind_ls.store.search.titles import wordings
from remind_ls.store.search.words import LENGTHS, SIZE_BITS, SIZE_MASK, size_class
from remind_ls.syntax.query.filters import Filter
from remind_ls.syntax.query.matches import Passage, passage
from remind_ls.syntax.query.parser import Operation, Term
from remind_ls.text.stems import stems_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.recorder import FIRST_COMPILE

_COMMON = 2000
# In a large workspace nearly every word is common. So for the blocks beyond this many, more of the index is read.
_LARGE = 100_000
_BLOCKS_PER_ROW_READ, _MOST_ROWS_READ = 16, 50_000
_BLOCKS_PER_ROW_SCANNED, _LEAST_ROWS_SCANNED = 4, 4000
_ENOUGH_CANDIDATES = 300
_NARROW = 12
"""A filter that turns away so many nodes for each that it lets through."""
_MOST_CANDIDATE_FILES = 3000
_MOST_SPELLED_OUT = 16
_BREVITIES = [length**-0.5 for length in LENGTHS]


class NodeIndex(Index):
    """Make one for each query, while `reading`. A node passes if it satisfies both `filters` and `within`.

    With `as_of`, it must also have been written by then.
    """

    holds_notes = True

    def __init__(
        self,
        session: Session,
        filters: Sequence[Filter] = (),
        within: Sequence[Condition] = (),
        as_of: float | None = None,
    ) -> None:
        self.session = session
        self._store = session.store
        self._screen = session.screen
        settings = session.workspace.settings
        self.language = settings.search.language
        self.size, length = self._store.words.totals()
        self.stand_ins = self._store.places.stand_ins()
        """For each key that a revision bears on, the node that its words find, if any."""
        self.usual_length = max(length, 1) / max(self.size, 1)
        self._scales = [length_scale(length, self.usual_length) for length in LENGTHS]
        self._words = Translation(self._store.words, self.language)
        self._titles = Translation(self._store.titles, self.language)
        self._stems = stems_of(self.language)
        self._counts: dict[Term, Counts] = {}
        self._rows_with: dict[Term, int] = {}
        self._layouts: dict[int, Layout] = {}

        heat = settings.temperature
        self.context = FilterContext(
            heat.cold_threshold, heat.hot_threshold, self._secret_tags, WorkspaceFacts(session)
        )
        conditions = [*conditions_of(filters, self.context), *within]
        if as_of is not None:
            conditions.append(written_by(as_of, FIRST_COMPILE))
        self._is_filtered = bool(conditions)
        hidden = self._screen.hidden_file_ids()
        if hidden:
            conditions.append(outside_files(hidden))
        self.condition = all_of(conditions)
        self._let_through = self._turned_away = 0

    # Words

    def counts(self, term: Term) -> Counts:
        term = term._replace(weight=1)
        if term not in self._counts:
            words = self._store.words
            spellings = self._spellings(term)
            rows = words.matching(self._words.of(term)) if spellings is None else words.uses(spellings)
            self._counts[term] = self._screened(rows, partial(self._holds, term))
        return self._counts[term]

    def postings(self, terms: Collection[Term], *, thorough: bool) -> dict[Term, Counts]:
        """Unless `thorough`, a common term is looked for only where it can decide the order.

        That is in the nodes that hold a rarer term and, if those are few, in the best of those with the most terms.
        """
        common = [] if thorough else self.skimmed(terms)
        counts = {term: self.counts(term) for term in terms if term not in common}
        if not common:
            return counts
        rare = [term for term in counts if counts[term]]
        found = sum(len(counts[term]) for term in rare if term.ending != "unfinished")
        counts |= {term: self._counts_beside(term, rare) if rare else {} for term in common}
        for size in dict.fromkeys((len(common), min(len(common), 2), 1)):
            if found >= _ENOUGH_CANDIDATES:
                break
            sample = self._shortest_with(common[:size], _ENOUGH_CANDIDATES)
            counts |= {term: sample | counts[term] for term in common[:size]}
            found += len(sample)
        return counts

    def skimmed(self, terms: Collection[Term]) -> list[Term]:
        common = sorted(filter(self.is_common, terms), key=self.holders)
        rows = min((self.size - _LARGE) / _BLOCKS_PER_ROW_READ, _MOST_ROWS_READ)
        return common[len(self._first_within(common, rows)) :]

    def worth_completing(self, terms: Collection[Term]) -> list[Term]:
        """`counts_in` scans a term's whole list. The commonest cost most and say least."""
        rarest_first = sorted((term for term in terms if term.ending == "whole"), key=self.holders)
        rows = _LEAST_ROWS_SCANNED + max(self.size - _LARGE, 0) / _BLOCKS_PER_ROW_SCANNED
        return self._first_within(rarest_first, rows)

    def _first_within(self, terms: list[Term], rows: float) -> list[Term]:
        return terms[: bisect_right(list(accumulate(map(self.holders, terms))), rows)]

    def counts_in(self, term: Term, keys: Collection[int]) -> Counts:
        rows = self._store.words.uses_in(self._spellings(term) or (), [*keys, *self.stand_ins])
        counts = self._screened(rows, partial(self._holds, term))
        return {key: count for key, count in counts.items() if key in keys}

    def is_common(self, term: Term) -> bool:
        return self._unscreened_holders(term) > _COMMON

    def holders(self, term: Term) -> float:
        """For a common term the number is rough, since it has not been screened."""
        if self.is_common(term):
            return min(roughly(self._unscreened_holders(term)), self.size)
        return len(self.counts(term))

    def holders_of_spelling(self, word: str) -> int:
        """How many nodes and titles hold a word in this very form."""
        nodes = self._screened(self._store.words.uses([word]), lambda text: word in text.words)
        return len(nodes) + len(self._titled(f'"{word}"', lambda text: word in text.words))

    def beginnings(self, keys: Iterable[int], length: int) -> dict[int, str]:
        keys = list(keys)
        redacted = {key: text[:length] for key, text in self.with_secrets(keys).items()}
        return dict(self._store.places.beginnings(keys, length)) | redacted

    def satisfying(self, condition: Operation | Term) -> set[int]:
        if isinstance(condition, Term):
            return set(self.counts(condition))
        if condition.operator == "NEAR":
            rows = self._store.words.matching(self._words.of(condition))
            return set(self._screened(rows, lambda text: text.satisfies(condition)))
        first, *others = map(self.satisfying, condition.operands)
        if condition.operator == "NOT":
            return first.difference(*others)
        return first.intersection(*others) if condition.operator == "AND" else first.union(*others)

    def _unscreened_holders(self, term: Term) -> int:
        if term not in self._rows_with:
            self._rows_with[term] = sum((self._spellings(term) or {}).values())
        return self._rows_with[term]

    def _counts_beside(self, term: Term, others: Sequence[Term]) -> Counts:
        """A term's counts in the nodes that hold one of some others."""
        any_other = " OR ".join(map(self._expression, others))
        rows = self._store.words.matching(f"{self._expression(term)} AND ({any_other})")
        wanted = set().union(*map(self.counts, others))
        # A prefix among the others can match far more than it counts, and screening that for secrets is slow.
        sources = wanted.union(self.stand_ins)
        counts = self._screened([row for row in rows if row >> SIZE_BITS in sources], partial(self._holds, term))
        return {key: count for key, count in counts.items() if key in wanted}

    def _shortest_with(self, terms: Sequence[Term], limit: int) -> Counts:
        """Some of the nodes that hold all these terms: those that BM25 would put first if each held each once."""
        rows = self._store.words.shortest(" AND ".join(map(self._expression, terms)), limit)
        return self._screened(rows, lambda text: all(self._holds(term, text) for term in terms))

    def _spellings(self, term: Term) -> dict[str, int] | None:
        """The indexed words that count as a term, each with its number of rows. None for several words in a row."""
        if len(term.words) > 1:
            return None
        forms = self._words.forms(term.words[0])
        if term.ending == "whole":
            return forms
        longer = self._words.beginning_with(term.words[0])
        if term.ending != "unfinished":
            return forms | longer
        return {word: rows for word, rows in longer.items() if word not in forms and not self._stems.is_fixed(word)}

    def _expression(self, term: Term) -> str:
        """A term in FTS5's syntax."""
        spellings = self._spellings(term)
        if spellings is None or len(spellings) > _MOST_SPELLED_OUT:
            return self._words.of(term)
        return "({})".format(" OR ".join(f'"{word}"' for word in spellings or [""]))

    def _holds(self, term: Term, text: Passage) -> bool:
        spellings = self._spellings(term)
        return bool(text.places(term)) if spellings is None else not spellings.keys().isdisjoint(text.words)

    # Filters

    @property
    def is_filtered(self) -> bool:
        return self._is_filtered

    def admitted(self, keys: Collection[int]) -> dict[int, int]:
        is_narrow = self._turned_away > _NARROW * (self._let_through + 1)
        candidates = self._candidate_keys if is_narrow else None
        possible = keys if candidates is None else candidates.intersection(keys)
        files = self._store.places.files_of(possible, self.condition)
        self._let_through += len(files)
        self._turned_away += len(keys) - len(files)
        return files

    @cached_property
    def _candidate_keys(self) -> set[int] | None:
        """Where few notes can pass, it is quicker to list their nodes than to look up each node that has a word."""
        files = self._store.note_lists.candidates(self.condition, _MOST_CANDIDATE_FILES)
        return None if files is None else set(self._store.places.keys_in(files))

    def first_admitted(self, keys: Iterable[int], wanted: int) -> list[int]:
        return first_admitted(keys, wanted, self.admitted)

    def admitted_files(self, files: Sequence[int]) -> Sequence[int]:
        if not self._is_filtered:
            return files
        passing = self._store.places.files_passing(files, self.condition)
        return [file for file in files if file in passing]

    def warmest(self, limit: int) -> list[int]:
        """The keys of the warmest nodes that pass the filters."""
        return self._store.places.warmest(self.condition, limit)

    def one_of_each_note(self, limit: int) -> list[int]:
        """The key of one node for each of some notes that pass the filters."""
        return self._store.note_lists.first_nodes(self.condition, limit)

    # Files

    @cached_property
    def file_count(self) -> int:
        return self._store.titles.count()

    def files_of(self, keys: Collection[int]) -> dict[int, int]:
        return self._store.places.files(keys)

    def miscellanies(self, files: Iterable[int]) -> set[int]:
        return self._store.places.with_episodes(files)

    def layouts(self, files: Iterable[int]) -> dict[int, Layout]:
        """Without the nodes that a revision hides."""
        hidden = self._hidden_by_revisions
        for file, (keys, depths, lengths) in self._store.places.layouts(set(files) - self._layouts.keys()).items():
            if hidden and not hidden.isdisjoint(keys):
                shown = [key not in hidden for key in keys]
                keys, depths, lengths = (list(compress(column, shown)) for column in (keys, depths, lengths))
            # As rough as in the index, so that a score does not give away the length of a secret.
            self._layouts[file] = Layout(keys, depths, list(map(_rough_length, lengths)))
        return self._layouts

    def tops(self, files: Iterable[int]) -> set[int]:
        return set(self._store.places.tops(files))

    def titled(self, term: Term) -> Counts:
        return self._titled(self._titles.of(term), lambda text: bool(text.places(term)))

    def titles(self, files: Iterable[int]) -> dict[int, list[str]]:
        titles = {}
        for file, names in self._store.titles.of(files).items():
            _folder, *own_names = wordings(names)
            titles[file] = [self._screen.text(name) for name in own_names]
        return titles

    def tagged(self, term: Term) -> set[int]:
        tags = ["-".join(term.words), "/".join(term.words)]
        if len(term.words) == 1:
            tags += self._words.forms(term.words[0])
        uses = self._store.places.tagged(map(tag_key, tags))
        secret = self._screen.altered(name for _, name in uses)
        return {file for file, name in uses if name not in secret}.difference(self._screen.hidden_file_ids())

    def _titled(self, expression: str, holds: Callable[[Passage], bool]) -> Counts:
        files = {row >> SIZE_BITS: _BREVITIES[row & SIZE_MASK] for row in self._store.titles.matching(expression)}
        if not self._screen.guarded:
            return files
        for file in files.keys() & self._screen.hidden_file_ids():
            del files[file]
        version = (self._screen.shapes, self._store.files.names_version())
        clean: set[int] = self.session.workspace.cache.get("titles without secrets", version, set)
        unchecked = {file: wordings(names) for file, names in self._store.titles.of(files.keys() - clean).items()}
        shown = self._screen.altered(chain.from_iterable(unchecked.values()))
        for file, names in unchecked.items():
            if shown.keys().isdisjoint(names):
                clean.add(file)
            elif not holds(passage("\n".join(shown.get(name, name) for name in names), self.language)):
                del files[file]
        return files

    # What the caller may not see

    def with_secrets(self, keys: Collection[int]) -> dict[int, str]:
        """Of these keys, those whose text is shown otherwise to this caller, with what is shown."""
        if not self._screen.guarded:
            return {}
        workspace = self.session.workspace
        places = self._store.places
        shapes = self._screen.shapes
        clean_hashes: set[int] = workspace.cache.get("hashes without secrets", shapes, set)
        # Unsaved text changes what a key holds without making a snapshot.
        state = object() if workspace.buffers.drafts else self._store.history.head_id()
        clean_keys: set[int] = workspace.cache.get("keys without secrets", (shapes, state), set)
        hashes = dict(places.hashes(key for key in keys if key not in clean_keys))
        clean_keys.update(key for key, text_hash in hashes.items() if text_hash in clean_hashes)
        texts = places.texts(key for key in keys if key not in clean_keys)
        shown = self._screen.altered(text for _, text in texts)
        found = {}
        for key, text in texts:
            if text in shown:
                found[key] = shown[text]
            elif key > 0:  # A negative key is a revision's, which has no hash.
                clean_keys.add(key)
                clean_hashes.add(hashes[key])
        return found

    def _secret_tags(self, key: str) -> Collection[str]:
        if not self._screen.guarded:
            return ()
        return self._screen.altered(name for _, name in self._store.places.tagged([key])).keys()

    @cached_property
    def _private_keys(self) -> set[int]:
        keys = self._store.places.keys_in(self._screen.hidden_file_ids())
        return {*keys, *(-key for key in keys if -key in self.stand_ins)}

    @cached_property
    def _hidden_by_revisions(self) -> set[int]:
        return {key for key in self.stand_ins if -key not in self.stand_ins}

    def _screened(self, rows: list[int], holds: Callable[[Passage], bool]) -> Counts:
        """The counts for some rows of the index. A text with a secret counts if it still `holds` when redacted."""
        scales = self._scales
        counts = {row >> SIZE_BITS: count * scales[row & SIZE_MASK] for row, count in Counter(rows).items()}
        if self._screen.guarded:
            for key in counts.keys() & self._private_keys:
                del counts[key]
        for key, shown in self.with_secrets(counts).items():
            counts[key] = 1  # How often it holds the term might count a use within the secret.
            if not holds(passage(shown, self.language)):
                del counts[key]
        moved = [(self.stand_ins[key], counts.pop(key)) for key in counts.keys() & self.stand_ins.keys()]
        for stand_in, count in moved:
            if stand_in is not None:
                counts[stand_in] = max(counts.get(stand_in, 0), count)
        return counts


@lru_cache(maxsize=4096)
def _rough_length(length: int) -> float:
    return LENGTHS[size_class(length)]
