"""Random formulas, well formed or not."""

import random
import re

import pytest

from remind_ls.syntax.formats.parser import parse_document
from tests.support.data import LONG_RUN

SEEDS = range(30 if LONG_RUN else 2)
ARITIES = {"mrow": 3, "msqrt": 1, "mfenced": 2, "mtable": 2, "mtr": 2, "mtd": 1, "mfrac": 2, "mroot": 2}
ARITIES |= {"msub": 2, "msup": 2, "msubsup": 3, "munder": 2, "munderover": 3, "menclose": 1, "mglyph": 0, "mspace": 0}
ATTRIBUTES = ["", "", ' mathvariant="bold"', ' linethickness="0"', ' open="{" close=""', ' separators="}"']
SIGNS = [*"{}\\$%#_^~∑", "&amp;", "lim", "", " "]


def formula(chance, depth, names):
    if not depth or chance.random() < 0.2:
        names.append(name := f"v{len(names)}v")
        tag = chance.choice(["mi", "mi", "mn", "mo", "mtext"])
        return f"<{tag}{chance.choice(ATTRIBUTES)}>{name}{chance.choice(SIGNS)}</{tag}>"
    tag = chance.choice(list(ARITIES))
    children = ARITIES[tag] if chance.random() < 0.9 else chance.randrange(4) * (tag != "mspace")
    inside = "".join(formula(chance, depth - 1, names) for _ in range(children))
    return f"<{tag}{chance.choice(ATTRIBUTES)}>{inside}</{tag}>"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_formula_keeps_every_symbol_and_its_latex_is_balanced(seed):
    chance, formats = random.Random(seed), []
    for _ in range(600):
        source = f"<math><mi>first</mi>{formula(chance, 3, names := [])}</math>"
        (block,) = parse_document("html", [source]).blocks
        assert sorted(re.findall(r"v\d+v", block.text)) == sorted(names), source
        if block.format == "latex":
            bare = re.sub(r"\\.", "", block.text)
            assert bare.count("{") == bare.count("}") and not set("$%#") & set(bare), source
        formats.append(block.format)
    assert min(formats.count("latex"), formats.count("mathml")) > 100
