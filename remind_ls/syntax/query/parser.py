"""Read a search query. Any text is one: what is not a well-formed expression is taken as plain words."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from remind_ls.syntax.query.dates import named_date
from remind_ls.syntax.query.filters import Filter, FilterSyntax, take_filters
from remind_ls.text.english_forms import MEASURES, QUESTION_WORDS, STOP_WORDS
from remind_ls.text.patterns import lazy_regex
from remind_ls.text.words import emoji_in, is_unspaced, words_of

# As macOS and phones type them. Chinese has the same marks within a sentence, where they ask for nothing.
_CURLY_PHRASE = lazy_regex(r'(?<![^\s(:])“([^“”"]*)”(?![^\s)*])')
_TOKEN = lazy_regex(r'"[^"]*"\*?|NEAR\(|,\s*\d{1,6}\s*\)|[^\s"(),]+|\S')
_CHUNK = lazy_regex(r'"[^"]*"\*?|“[^”]*”|(?:[^\s";,，。、；？！]|(?<=\d),(?=\d))+')
_EDGES = lazy_regex(r"^\W+|(?:'s)?\W*$")
_OPERATORS = ("OR", "AND", "NOT")
_LONGEST_QUERY = 4000
_MOST_TERMS = 48
_MOST_KEYWORDS = 6
_DEEPEST = 16
_NEAR = 10


class Term(NamedTuple):
    words: tuple[str, ...]
    """They must stand in a row."""
    ending: Literal["whole", "open", "typing", "unfinished"] = "whole"
    """An open last word is a prefix. One that is being typed is either whole or, which counts for less, unfinished."""
    weight: float = 1.0


class Operation(NamedTuple):
    operator: str
    """AND, OR, NOT (the first operand without the others) or NEAR."""
    operands: tuple["Operation | Term", ...]
    distance: int = 0


class Query(NamedTuple):
    text: str
    """As typed, without its filters."""
    terms: tuple[Term, ...]
    """What a match is scored on."""
    condition: Operation | Term | None
    """What a match must satisfy. None for plain words, of which any will do."""
    filters: tuple[Filter, ...]
    language: str
    unwanted: Operation | Term | None = None
    """What follows `NOT` in a query that has only filters before it."""
    caveat: str = ""
    """Says so if an operator could not be honoured."""

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？", "؟")) or self.text.partition(" ")[0].lower() in QUESTION_WORDS

    @property
    def is_keywords(self) -> bool:
        """Whether it is a few words with no grammar between them."""
        chunks = self.text.split()
        is_short = 0 < len(chunks) <= _MOST_KEYWORDS and not self.is_question
        return is_short and not any(_is_stop_word(chunk, self.language) for chunk in chunks)


def parse_query(
    text: str,
    language: str = "english",
    filters: tuple[FilterSyntax, ...] = (),
    refused: Collection[tuple[str, str]] = (),
) -> Query:
    """What looks like a filter that is not among `filters`, or has a `refused` name and value, is read as words."""
    text = _CURLY_PHRASE.sub(r'"\1"', text[:_LONGEST_QUERY])
    text, found, caveat = take_filters(text, filters, refused)
    if found and text.lstrip().startswith("NOT "):
        whole = _expression(f"anything {text}", language)
        if isinstance(whole, Operation) and whole.operator == "NOT" and isinstance(whole.operands[0], Term):
            return Query("", (), None, found, language, Operation("OR", whole.operands[1:]), caveat)
    condition = _expression(text, language)
    if not condition and any(token in (*_OPERATORS, "NEAR(") for token in _TOKEN.findall(text)):
        caveat = "this is not a well-formed expression, so it was taken as plain words"
    terms = _wanted(condition) if condition else plain_terms(text, language, typing=text[-1:].isalnum())
    if not condition and (named := named_date(text)):
        spelled = {term.words for term in terms}
        terms += (Term(words) for words in named.spellings if words not in spelled)
    return Query(text.strip(), tuple(dict.fromkeys(terms))[:_MOST_TERMS], condition, found, language, None, caveat)


def plain_terms(text: str, language: str, *, typing: bool = False) -> list[Term]:
    """The terms of running text, without its stop words unless it has nothing else."""
    chunks = _CHUNK.findall(text.replace("’", "'"))
    telling = [
        at
        for at, chunk in enumerate(chunks)
        if not _is_stop_word(chunk, language) or (at and _is_name(chunk, chunks[at - 1]))
    ]
    terms: dict[tuple[str, ...], Term] = {}
    for at in telling or range(len(chunks)):
        if _asks_for_a_measure(chunks, at, language):
            words = ("how", chunks[at].lower())
            terms[words] = Term(words)
            continue
        for term in _chunk_terms(chunks[at], language, typing and at == len(chunks) - 1):
            if term.words not in terms or terms[term.words].weight < term.weight:
                terms[term.words] = term
    if not telling and len(chunks) > 1 and (saying := _phrase(text)):
        terms.setdefault(saying.words, saying)
    return list(terms.values())


def _is_stop_word(chunk: str, language: str) -> bool:
    plain = language == "english" and '"' not in chunk and not chunk.endswith("*")
    return plain and _EDGES.sub("", chunk).lower() in STOP_WORDS


def _asks_for_a_measure(chunks: list[str], at: int, language: str) -> bool:
    """As `long` does in `how long to boil`, but not in `how long polling works`. It then counts only after `how`."""
    if not 0 < at < len(chunks) - 1 or chunks[at].lower() not in MEASURES:
        return False
    return chunks[at - 1].lower() == "how" and _is_stop_word(chunks[at + 1], language)


def _is_name(chunk: str, before: str) -> bool:
    """`Will`, `IT` and `US` are not the stop words that they look like."""
    word = _EDGES.sub("", chunk)
    return len(word) > 1 and word.isalpha() and word[0].isupper() and word not in _OPERATORS and before[-1].isalnum()


def _chunk_terms(chunk: str, language: str, typing: bool) -> Iterator[Term]:
    """What stands between two spaces is looked for as a whole, and in its parts."""
    chunk = re.sub(r"(?<=\w)'s\b", "", chunk) if chunk[0] not in '"“' else chunk
    emoji = emoji_in(chunk)
    yield from (Term((symbol,)) for symbol in emoji)
    words, parts = words_of(chunk)
    if not words or not (whole := _phrase(chunk)):
        return
    parts = [part for part in parts if part not in emoji]
    if typing and whole.ending == "whole" and len(words[-1]) > 1 and not is_unspaced(words[-1]):
        whole = whole._replace(ending="typing")
    if len(whole.words) == 1 or ("'" in chunk.strip("'") and language == "english" and len(words) == 2):
        yield whole
        if len(parts) > 1:
            yield Term(tuple(parts), weight=0.5)
        return
    yield whole._replace(weight=0.5)
    for at, word in enumerate(whole.words):
        if is_unspaced(word) and len(word) == 1:
            if not (at and is_unspaced(words[at - 1]) and words[at - 1][1:] == word):
                yield Term((word,), "open", 0.5)
        elif not _is_stop_word(word, language):
            yield Term((word,), whole.ending if at == len(whole.words) - 1 else "whole", 0.75)


def _phrase(text: str) -> Term | None:
    words, emoji = words_of(text)
    if not words:
        return Term(tuple(emoji)) if emoji else None
    is_open = text.endswith("*") and not text.startswith("*")
    if is_unspaced(words[-1]):
        # In the text, the run may go on.
        if len(words) > 1 and len(words[-2]) == 2 and words[-2][1] == words[-1]:
            words.pop()
        else:
            is_open = True
    return Term(tuple(words), "open" if is_open else "whole")


def _wanted(condition: Operation | Term) -> list[Term]:
    if isinstance(condition, Term):
        return [condition]
    operands = condition.operands[:1] if condition.operator == "NOT" else condition.operands
    return [term for operand in operands for term in _wanted(operand)]


def _expression(text: str, language: str) -> Operation | Term | None:
    tokens = _TOKEN.findall(text)
    if not any(token in (*_OPERATORS, "NEAR(") or token[0] == '"' or token[-1] == "*" for token in tokens):
        return None
    # "do NOT panic" and 'who wrote "Emma"?' are sentences. Between operators, a stop word is just a word.
    for before, token, after in zip(["(", *tokens], tokens, [*tokens[1:], ")"], strict=False):
        is_operand = before in ("(", "AND", "OR", "NOT") and after in (")", "AND", "OR")
        if token not in _OPERATORS and not is_operand and "NEAR(" not in tokens and _is_stop_word(token, language):
            return None
    if text.rstrip().endswith("?") or len(tokens) > 4 * _MOST_TERMS:
        return None
    reader = _QueryParser(tokens)
    try:
        expression = reader.operation(0, 0)
    except ValueError:
        return None
    return None if reader.waiting else expression


class _QueryParser:
    """FTS5's grammar: NOT binds tighter than AND, and that than OR. Neighbours are joined by AND."""

    def __init__(self, tokens: list[str]) -> None:
        self.waiting = tokens[::-1]

    def operation(self, level: int, depth: int) -> Operation | Term:
        if level == len(_OPERATORS):
            return self._operand(depth)
        operator = _OPERATORS[level]
        operands = [self.operation(level + 1, depth)]
        while self._take(operator) or (operator == "AND" and self._next() not in ("", ")", "OR")):
            if operator == "AND" and self._take("NOT"):
                operands = [Operation("NOT", (_joined("AND", operands), self.operation(level + 1, depth)))]
            else:
                operands.append(self.operation(level + 1, depth))
        return _joined(operator, operands)

    def _operand(self, depth: int) -> Operation | Term:
        if depth < _DEEPEST and self._take("("):
            inner = self.operation(0, depth + 1)
            if not self._take(")"):
                raise ValueError("unclosed bracket")
            return inner
        if not self._take("NEAR("):
            return self._term()
        terms = [self._term()]
        while not self._next().endswith(")"):
            terms.append(self._term())
        return Operation("NEAR", tuple(terms), int(self.waiting.pop().strip(",)").strip() or _NEAR))

    def _term(self) -> Term:
        token = self.waiting.pop() if self.waiting else ""
        if token in (*_OPERATORS, "NEAR(") or token.startswith(("*", ",")) or not (term := _phrase(token)):
            raise ValueError("not a term")
        return term

    def _next(self) -> str:
        return self.waiting[-1] if self.waiting else ""

    def _take(self, token: str) -> bool:
        return self._next() == token and bool(self.waiting.pop())


def _joined(operator: str, operands: list[Operation | Term]) -> Operation | Term:
    return operands[0] if len(operands) == 1 else Operation(operator, tuple(operands))
