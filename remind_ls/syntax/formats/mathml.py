"""MathML to LaTeX. An expression converts whole or not at all."""

import re

from remind_ls.syntax.formats.html_tree import Element, TextNode

_GROUPS = {"math", "mrow", "mstyle", "mpadded", "maction", "mtd"}
_OPERATORS = {"∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∬": r"\iint", "∭": r"\iiint", "∮": r"\oint"}
_OPERATORS |= {name: "\\" + name for name in ("lim", "inf", "sup", "min", "max")}
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "{}$&%#_"}
    | {"\\": r"\backslash{}", "^": r"\hat{}", "~": r"\sim{}"}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")  # The invisible operators.
)
_VARIANTS = {
    "bold": r"\mathbf",
    "bold-italic": r"\boldsymbol",
    "double-struck": r"\mathbb",
    "fraktur": r"\mathfrak",
    "script": r"\mathcal",
}
_WRAPPERS = {"msqrt": r"\sqrt", "mphantom": r"\phantom", "menclose": r"\boxed"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_ONE_SYMBOL = re.compile(r"\\[A-Za-z]+|\\?.")
_SPECIAL_IN_TEXT = re.compile(r"[{}\\$&%#_^]")


class _UnconvertibleError(Exception):
    pass


def to_latex(math: Element) -> str | None:
    try:
        return _latex(math)
    except _UnconvertibleError:
        return None


def _latex(element: Element) -> str:
    name = element.name
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(element)
    if any(isinstance(child, TextNode) and child.text.strip() for child in element.children):
        raise _UnconvertibleError
    children = element.elements
    if name == "semantics":
        children = [child for child in children if not child.name.startswith("annotation")][:1]
    return _layout(element, list(map(_latex, children)))


def _token(element: Element) -> str:
    text = " ".join(element.text.split())
    if element.elements or (element.name in ("mtext", "ms") and _SPECIAL_IN_TEXT.search(text)):
        raise _UnconvertibleError
    if element.name in ("mtext", "ms"):
        return rf"\text{{{text}}}" if element.name == "mtext" else rf'\text{{"{text}"}}'
    latex = _OPERATORS.get(text) or text.translate(_ESCAPES)
    variant = _VARIANTS.get(element.attributes.get("mathvariant", ""))
    return f"{variant}{{{latex}}}" if variant else latex


def _layout(element: Element, parts: list[str]) -> str:
    name = element.name
    joined = " ".join(filter(None, parts))
    if name in _GROUPS or (name == "semantics" and parts):
        return joined
    if name in _WRAPPERS:
        return f"{_WRAPPERS[name]}{{{joined}}}"
    if name in _SCRIPTS and len(parts) == 1 + len(_SCRIPTS[name]):
        return _scripts(name, parts[0], parts[1:])
    if name == "mfrac" and len(parts) == 2:
        has_no_bar = re.fullmatch(r"0+\.?0*[a-z]*", element.attributes.get("linethickness", "")[:20])
        return rf"{{{parts[0]} \atop {parts[1]}}}" if has_no_bar else rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
    if name == "mroot" and len(parts) == 2:
        return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    if name == "mfenced":
        given = element.attributes
        opening = given.get("open", "(").translate(_ESCAPES)
        closing = given.get("close", ")").translate(_ESCAPES)
        separator = given.get("separators", ",").strip()[:1].translate(_ESCAPES)
        return rf"\left{opening or '.'}{f'{separator} '.join(parts)}\right{closing or '.'}"
    if name == "mtable":
        return r"\begin{matrix} " + r" \\ ".join(parts) + r" \end{matrix}"
    if name == "mtr":
        return " & ".join(parts)
    if name == "mspace":
        return r"\,"
    raise _UnconvertibleError


def _scripts(name: str, base: str, scripts: list[str]) -> str:
    marked = list(zip(_SCRIPTS[name], scripts, strict=True))
    if name.startswith("msu") or base in _OPERATORS.values():
        base = base if _ONE_SYMBOL.fullmatch(base) else f"{{{base}}}"
        return base + "".join(f"{mark}{{{script}}}" for mark, script in marked)
    for mark, script in marked:
        base = rf"\{'under' if mark == '_' else 'over'}set{{{script}}}{{{base}}}"
    return base
