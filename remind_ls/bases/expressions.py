"""The text of a formula or a filter, parsed into a tree."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from remind_ls.bases.errors import BaseError, PlacedText

DEEPEST = 120
"""Counted through the formulas that an expression uses. It keeps evaluation well within Python's stack."""

_GRAMMAR = r"""
?start: either
?either: both | either OR both -> binary
?both: equality | both AND equality -> binary
?equality: order | equality EQUALS order -> binary
?order: sum | order COMPARES sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product TIMES signed -> binary
?signed: chain | (NOT | MINUS | PLUS) signed -> unary
?chain: atom
    | chain "." NAME -> member
    | chain "." NAME "(" _items? ")" -> method
    | chain BRACKET either "]" -> index
?atom: NUMBER -> number
    | STRING -> string
    | REGEXP -> regexp
    | NAME -> name
    | NAME "(" _items? ")" -> function
    | BRACKET _items? "]" -> array
    | BRACE (_pair ("," _pair)*)? "}" -> mapping
    | "(" either ")"
_items: either ("," either)*
_pair: STRING ":" either

OR: "||"
AND: "&&"
EQUALS: "==" | "!="
COMPARES: "<=" | ">=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/" | "%"
NOT: "!"
BRACKET: "["
BRACE: "{"
NAME: /[\p{L}\p{So}_$][\p{L}\p{M}\p{N}\p{So}_$]*/
NUMBER: /([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"([^"\\]|\\.)*+"|'([^'\\]|\\.)*+'/s
REGEXP: /\/([^\/\\\[\n]|\\.|\[([^\]\\\n]|\\.)*+\])++\/[a-z]*/
%ignore /\s+/
"""
_CONSTANTS = {"true": True, "false": False, "null": None}
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}

Kind = Literal["constant", "regexp", "name", "list", "object", "field", "index", "function", "method", "operator"]


@dataclass(eq=False, slots=True)
class SyntaxTree:
    kind: Kind
    offset: int
    """In the expression's text."""
    name: str = ""
    """Of the property, field, function or operator. A regular expression has its source here."""
    parts: tuple["SyntaxTree", ...] = ()
    """The operands. A field's or a method's first is what stands before the dot. An object has keys and values."""
    constant: str | float | bool | None = None
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        self.depth = 1 + max((part.depth for part in self.parts), default=0)

    def is_name(self, name: str) -> bool:
        return self.kind == "name" and self.name == name


def parse(source: PlacedText) -> SyntaxTree:
    try:
        tree = _parser().parse(source.text)
    except UnexpectedCharacters as error:
        offset = error.pos_in_stream or 0
        cause = "this quote is never closed" if error.char in "\"'" else f"{error.char!r} is not expected here"
    except UnexpectedToken as error:
        if error.token.type == "$END":
            offset, cause = len(source.text.rstrip()), "the expression ends too early"
        else:
            offset, cause = _start(error.token), f"{error.token[:40]!r} is not expected here"
    else:
        assert isinstance(tree, SyntaxTree)
        if tree.depth <= DEEPEST:
            return tree
        offset, cause = 0, f"the expression is nested more than {DEEPEST} deep"
    raise BaseError(source.place_at(offset), cause)


@cache
def _parser() -> Lark:
    # With the builder inside an LALR parser nothing recurses, however deep the text is nested.
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder(), regex=True)


def _start(token: Token) -> int:
    return token.start_pos or 0


@v_args(inline=True)
class _Builder(Transformer[Token, SyntaxTree]):
    def binary(self, left: SyntaxTree, sign: Token, right: SyntaxTree) -> SyntaxTree:
        return SyntaxTree("operator", _start(sign), str(sign), (left, right))

    def unary(self, sign: Token, operand: SyntaxTree) -> SyntaxTree:
        return SyntaxTree("operator", _start(sign), str(sign), (operand,))

    def member(self, owner: SyntaxTree, name: Token) -> SyntaxTree:
        return SyntaxTree("field", _start(name), str(name), (owner,))

    def method(self, owner: SyntaxTree, name: Token, *arguments: SyntaxTree) -> SyntaxTree:
        return SyntaxTree("method", _start(name), str(name), (owner, *arguments))

    def index(self, owner: SyntaxTree, bracket: Token, key: SyntaxTree) -> SyntaxTree:
        if isinstance(key.constant, str):
            return SyntaxTree("field", key.offset, key.constant, (owner,))
        return SyntaxTree("index", _start(bracket), parts=(owner, key))

    def number(self, token: Token) -> SyntaxTree:
        return SyntaxTree("constant", _start(token), constant=float(token))

    def string(self, token: Token) -> SyntaxTree:
        text = _ESCAPE.sub(_unescaped, token[1:-1])
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return SyntaxTree("constant", _start(token), constant=paired)

    def regexp(self, token: Token) -> SyntaxTree:
        return SyntaxTree("regexp", _start(token), str(token))

    def name(self, token: Token) -> SyntaxTree:
        if str(token) in _CONSTANTS:
            return SyntaxTree("constant", _start(token), constant=_CONSTANTS[str(token)])
        return SyntaxTree("name", _start(token), str(token))

    def function(self, name: Token, *arguments: SyntaxTree) -> SyntaxTree:
        return SyntaxTree("function", _start(name), str(name), arguments)

    def array(self, bracket: Token, *items: SyntaxTree) -> SyntaxTree:
        return SyntaxTree("list", _start(bracket), parts=items)

    def mapping(self, brace: Token, *members: Token | SyntaxTree) -> SyntaxTree:
        parts = tuple(self.string(member) if isinstance(member, Token) else member for member in members)
        return SyntaxTree("object", _start(brace), parts=parts)


def _unescaped(found: re.Match[str]) -> str:
    return _ESCAPED.get(found[3], found[3]) if found[3] else chr(int(found[1] or found[2], 16))
