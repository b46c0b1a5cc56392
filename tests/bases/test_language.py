"""Formulas, each worked out for one note. Most of the examples are the ones in Obsidian's manual, with other values."""

import json
from datetime import datetime

import pytest

from remind_ls import RemindError
from remind_ls.bases.budget import Budget
from remind_ls.bases.program import LOOPS
from remind_ls.bases.signatures import FUNCTIONS, METHODS
from tests.support.data import REPOSITORY

NOTE = """---
price: 12.5
Status: Todo
due: 2026-03-01
at: 2026-03-01T14:05:09
done: false
tags: [work, a/b]
two words: yes
author: "[[Ann|the author]]"
cast: ["[[Ann]]", "[[Nobody]]"]
shelf: {row: 2, who: "[[Ann]]"}
größe: 3
---
#inline ![[pic.png]] [Ann](../people/Ann.md#top) [[#Own]]
"""
FILES = {"in/row.md": NOTE, "people/Ann.md": "---\nborn: 1990-03-02\n---\n[[row]]\n", "pic.png": "png"}

OPERATORS = {
    "1 + 2 * 3 - -1": 8,
    "(1 + 2) * 3 / 2 % 4": 0.5,
    "-7 % 3": -1,
    "8 / 2 / 2": 2,
    "[1 / 0, 0 / 0, 1 % 0]": ["Infinity", "NaN", "NaN"],
    "'a' + 1 + true + 0.5": "a1true0.5",
    r'"\u00e9\ud83c\udf32\n\""': 'é🌲\n"',
    "true || false && false": True,
    "!done && price > 12 && price <= 12.5 && 'b' > 'a'": True,
    "price.toFixed(1) > 5": True,
    "[price == '12.5', status == 'todo', [1] == [1], 0 == null, '' == null]": [True, False, True, False, False],
    "[absent + 1, absent.lower(), absent.x, absent[0], absent.map(1), date(absent)]": [None] * 6,
    "[absent > 1, absent <= 1, absent == null, absent != 1, absent.isEmpty()]": [False, False, True, True, True],
    "[status, note.Status, note['two words'], größe, shelf.row]": ["Todo", "Todo", "yes", 3, 2],
    "[if(done, 1), if(price, 1, number('x')), if([], 1, 2)]": [None, 1, 2],
    "[[5, 6][1], [5][3], {'a': [1]}.a[0], {}.isEmpty(), shelf.keys(), {'a': 1}.values()]": [
        *(6, None, 1, True),
        *(["row", "who"], [1]),
    ],
    "[1.isTruthy(), ''.isTruthy(), 'a'.isType('string'), due.isType('list')]": [True, False, True, False],
    "[123.toString(), 1e21.toString(), 0.00001.toString(), 1e-7.toString()]": ["123", "1e+21", "0.00001", "1e-7"],
    "[html('<b>'), icon('x'), image(file('pic.png')), escapeHTML('<&')]": ["<b>", "x", "![](pic.png)", "&lt;&amp;"],
}
NUMBERS = {
    "[(-5).abs(), 2.1.ceil(), (-2.1).floor(), 2.5.round(), (-2.5).round(), 2.3333.round(2)]": [5, 3, -3, 3, -2, 2.33],
    "[3.14159.toFixed(2), 2.5.toFixed(0), 1.005.toFixed(2), 7.toFixed(1)]": ["3.14", "3", "1.00", "7.0"],
    "[max(1, 3, absent), min(2, 1), number('3.4'), number(true), 5.isEmpty()]": [3, 1, 3.4, 1, False],
    "random() >= 0 && random() < 1": True,
}
STRINGS = {
    "['hello'.contains('ell'), 'hello'.containsAll('h', 'x'), 'hello'.containsAny('x', 'e')]": [True, False, True],
    "['Émile'.contains('éM'), ['Émile'].contains('émile'), 'Émile'.startsWith('é')]": [True, False, False],
    "['hello'.startsWith('he'), 'hello'.endsWith('he'), 'hello'.length]": [True, False, 5],
    "[' A b '.trim().lower(), 'it\\'s a URL'.title(), 'ab'.repeat(2).reverse()]": ["a b", "It's A URL", "baba"],
    "['hello'.slice(1, 4), 'hello'.slice(-2)]": ["ell", "lo"],
    "['a:b:c'.replace(':', '-'), 'a:b:c'.replace(/:/, '-'), 'a:b:c'.replace(/:/g, '-')]": ["a-b-c", "a-b:c", "a-b-c"],
    r"'Jo Doe'.replace(/(\w+) (?<last>\w+)/, '$2, $1 $<last> $$ $& $3')": "Doe, Jo Doe $ Jo Doe $3",
    "['a,b,c'.split(',', 2), 'a1b'.split(/[0-9]/), 'ab'.split(''), 'ab'.split(/x*/)]": [["a", "b"]] * 4,
    r"[/^É/i.matches('école'), /\w/.matches('é'), /a$/.matches('a\n'), /[/\d]\b/.matches('x1')]": [
        *(True, False),
        *(False, True),
    ],
}
LISTS = {
    "[[1, 2].contains(2), [1, 2].containsAll(2, 3), [1, 2].containsAny([3, 2])]": [True, False, True],
    "[1, 2, 3, 4].filter(value > 1 && index < 3).map(value * 10 + index)": [20, 31],
    "[1, 2, 3].reduce(acc + value, 10)": 16,
    "[[1, 2], [3]].map(value.map(value + 1)).flat().reverse().slice(1).join('-')": "3-2",
    "['b10', 'B2', 'á', 3, 1].sort()": [1, 3, "á", "B2", "b10"],
    "[1, 2, 2, true, '1'].unique()": [1, 2, True, "1"],
    "[list('a'), list([1]), list(absent), [].isEmpty()]": [["a"], [1], [], True],
    "[[1, 2, 6, 'x']].map([value.sum(), value.mean(), value.median(), value.min(), value.max()])": [[9, 3, 2, 1, 6]],
}
DATES = {
    "[today(), now(), now().date() == today()]": ["2026-03-02", "2026-03-02T12:00:00", True],
    "date('2024-12-01') + '1M' + '4h' + '3m'": "2025-01-01T04:03:00",
    "[date('2024-01-31') + '1 month', due - '2w', due + duration('1d') * 2]": [
        *("2024-02-29", "2026-02-15"),
        "2026-03-03",
    ],
    "[at.year, at.month, at.day, at.hour, at.minute, at.second, at.millisecond]": [2026, 3, 1, 14, 5, 9, 0],
    "[at.time(), at.format('ddd Do MMM YY, h:m A [Q]Q'), at.format('LL')]": [
        *("14:05:09", "Sun 1st Mar 26, 2:5 PM Q1"),
        "March 1, 2026",
    ],
    "[due < today(), due == '2026-03-01', at > due, due.isEmpty()]": [True, True, True, False],
    "[today() - due, (today() - due) / 86400000, (today() - due).hours]": [86400000, 1, 24],
    "[absent + '2w', absent + 'x', due + ' or so', (today() - '2026-03-01').days]": [None, "x", "2026-03-01 or so", 1],
    "number(today()) - number(due)": 86400000,
    "[today(), due].map((value - author.asFile().properties.born).years.floor())": [36, 35],
    "[due.relative(), (now() + '3h').relative(), duration('2w')]": ["2 days ago", "in 3 hours", "14 days"],
    "date('2026-03-01T12:00:00Z') == date('2026-03-01 14:00:00+02:00')": True,
}
FILES_AND_LINKS = {
    "[file.name, file.basename, file.path, file.folder, file.ext]": ["row", "row", "in/row.md", "in", "md"],
    "[file('pic.png').name, file('pic.png').basename, file('pic.png').size, file('no')]": ["pic.png", "pic", 3, None],
    "[file.mtime.year > 2000, file.ctime <= file.mtime, file.properties.price]": [True, True, 12.5],
    "[file.tags, file.tags.contains('#Inline'), tags.contains('#work')]": [["work", "a/b", "inline"], True, True],
    "[file.hasTag('x', '#A'), file.hasTag('wor'), file.hasProperty('done'), file.hasProperty('x')]": [True, False] * 2,
    "[tags.contains('A'), file.tags.containsAny('a'), tags.contains('b')]": [True, True, False],
    "[file.inFolder('in/'), file.inFolder('i')]": [True, False],
    "file.links.unique()": ["[[Ann]]", "[[Nobody]]", "[[pic.png]]"],
    "[file.embeds, file.embeds[0].endsWith('png'), file.backlinks]": [["[[pic.png]]"], True, ["[[people/Ann.md]]"]],
    "[file.hasLink(this), file.hasLink('Nobody'), this.file.hasLink(file), file.hasLink(file)]": [*[True] * 3, False],
    "[author == this, author == link('people/ann.md#x'), cast.contains(this), shelf.who == this.file]": [True] * 4,
    "[cast.contains(link('Nobody')), cast.contains(link('Other')), author.linksTo(file)]": [True, False, True],
    "[author, link('[[x]]', 'y'), file.asLink('z'), link('https://a.b')]": [
        *("[[Ann|the author]]", "[[x|y]]"),
        *("[[in/row.md|z]]", "https://a.b"),
    ],
    "[this.born, this.note.born.year, this.file.name, this.formula.name]": ["1990-03-02", 1990, "Ann", "Ann"],
}


def run(vault, formulas):
    base = {
        "filters": "file.name == 'row'",
        "formulas": {"name": "file.name", **formulas},
        "views": [{"order": [f"formula.{name}" for name in formulas]}],
    }
    return vault.memory.base(text=json.dumps(base, indent=1, ensure_ascii=False), this="Ann")


@pytest.fixture
def vault(vault, monkeypatch):
    vault.write(FILES)
    monkeypatch.setattr(vault.workspace.clock, "now", datetime(2026, 3, 2, 12).timestamp)
    return vault


def test_each_formula_has_its_value(vault):
    expected = OPERATORS | NUMBERS | STRINGS | LISTS | DATES | FILES_AND_LINKS
    result = run(vault, {f"f{number}": formula for number, formula in enumerate(expected)})
    assert result["problems"] == []
    for formula, value in zip(expected, result["rows"][0]["values"], strict=True):
        assert json.dumps(value) == json.dumps(expected[formula]), formula  # To Python, True is 1.


def test_the_manual_names_every_function():
    manual = (REPOSITORY / "docs" / "reference" / "bases.md").read_text("utf-8")
    assert [name for name in (*FUNCTIONS, *METHODS, *LOOPS) if f"`{name}`" not in manual] == []


def refusal(vault, formulas):
    with pytest.raises(RemindError) as raised:
        run(vault, formulas)
    return str(raised.value)


def test_what_is_not_supported_is_named_with_its_place(vault):
    for formula, (column, cause) in {
        "1 +": (4, "the expression ends too early"),
        "a = 1": (3, "'=' is not expected here"),
        "a and b": (3, "'and' is not expected here"),
        "1 + 'x": (5, "this quote is never closed"),
        "if(false, nope(1))": (11, "the function nope() is not supported"),
        "a.contain('x')": (3, "the function contain() is not supported; did you mean contains?"),
        "contains(a, 1)": (1, "write it after its value"),
        "__import__('os')": (1, "the function __import__() is not supported"),
        "status.__class__": (8, "a string has no field __class__ (in in/row.md)"),
        "price.lower()": (7, "a number has no function lower() (in in/row.md)"),
        "a.slice()": (3, "slice() takes 1 to 2 arguments, not 0"),
        "file.tasks": (6, "file.tasks is not supported"),
        "formula.nam": (9, "there is no formula nam; did you mean name?"),
        "/a/y.matches(a)": (1, "the flag y"),
        "/(?R)/.matches(a)": (1, "this is not a regular expression"),
    }.items():
        message = refusal(vault, {"x": formula})
        assert message.startswith(f"text:5:{8 + column}: ") and cause in message, formula


def test_a_stranger_cannot_ask_for_too_much(vault):
    chain = {f"f{number}": f"formula.f{number + 1} + 1" for number in range(500)}
    assert "nested more than 120 deep" in refusal(vault, chain | {"f500": "1"})
    assert "uses itself: a → b → a" in refusal(vault, {"a": "formula.b", "b": "if(false, this.formula.a)"})
    many = "'x'.repeat(60).split('')"
    for formula, cause in {
        "!" * 2000 + "a": "nested more than 120 deep",
        "'ab'.repeat(1e12)": "over 4,000,000 characters",
        "'a'.repeat(1e5).replace('a', 'b'.repeat(1e5))": "over 4,000,000 characters",
        "'a'.repeat(1e5).replace(/a/g, '$`')": "over 4,000,000 characters",
        f"{many}.join('y'.repeat(1e6))": "over 4,000,000 characters",
        f"{many}.reduce(acc + acc, 'x')": "over 4,000,000 characters",
        f"{many}.reduce([acc, acc], 'x'.repeat(1e5))": "over 4,000,000 characters",
        f"{many}.reduce([acc], 1)": "nested more than 32 deep",
        f"{many}.map('y'.repeat(3e6))": "the values for one file",
        "/((a{999}){999}){999}/.matches('a')": "repeats too much",
        "/" + "(" * 40 + "a" + ")+" * 40 + "/.matches('a')": "repeats too much",
    }.items():
        assert cause in refusal(vault, {"x": formula}), formula
    assert "the table has over" in refusal(vault, {f"f{number}": "'y'.repeat(3e6)" for number in range(30)})


def test_a_formula_that_would_never_end_is_stopped(vault, monkeypatch):
    run(vault, {"x": "1"})
    monkeypatch.setattr("remind_ls.bases.budget.Budget", lambda _: Budget(0.2))
    loops = "'x'.repeat(999).split('').filter(" * 4 + "false" + ")" * 4
    parts = "'x'.repeat(3e6).containsAny('y'.repeat(2e5).split(''))"
    for formula in (loops, parts, "/^(a|aa)+$/.matches('a'.repeat(99) + '!')"):
        assert "the base takes over 0.2 seconds" in refusal(vault, {"x": formula})


def test_the_deepest_expression_that_is_allowed_is_worked_out(vault):
    chain = {f"f{number}": f"formula.f{number + 1}" for number in range(118)}
    assert run(vault, chain | {"f118": "7"})["rows"][0]["values"][0] == 7
    doubling = {f"f{number}": f"formula.f{number + 1} + formula.f{number + 1}" for number in range(50)}
    assert run(vault, doubling | {"f50": "1"})["rows"][0]["values"][0] == 2**50
