from datetime import UTC, date, datetime

import pytest

from remind_ls.syntax.properties.rows import property_rows
from remind_ls.syntax.properties.values import PropertyLink, as_json, read_properties


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("A New Hope", "A New Hope"),
        ("no", "no"),
        ("1977", 1977),
        ("-3.5", -3.5),
        ('"1977"', "1977"),
        ("1e999", "1e999"),
        ("true", True),
        ("", None),
        ("2020-08-21", date(2020, 8, 21)),
        ("2020-13-45", "2020-13-45"),
        ("2020-08-21T10:30", datetime(2020, 8, 21, 10, 30)),
        ("2020-08-21 10:30:00 +0000", datetime(2020, 8, 21, 10, 30, tzinfo=UTC)),
        ('"[[Episode IV|four]]"', PropertyLink("Episode IV", "four")),
        ("[[Episode IV]]", PropertyLink("Episode IV")),
        ('\n  - "[[A]]"\n  - 2\n  - b', [PropertyLink("A"), 2, "b"]),
        ("[]", []),
        ("\n  width: 3", {"width": 3}),
        ("Plan: part two", "Plan: part two"),
    ],
)
def test_a_value_has_the_type_of_its_spelling(written, value):
    properties = read_properties(f"---\nkey: {written}\nnext: 1\n---")
    assert properties == {"key": value, "next": 1}
    assert type(properties["key"]) is type(value)


def test_toml_and_json_front_matter_have_the_same_types():
    wanted = {"year": 1977, "seen": "2020-08-21", "cast": ["[[A]]"]}
    assert as_json(read_properties('+++\nyear = 1977\nseen = 2020-08-21\ncast = ["[[A]]"]\n+++')) == wanted
    assert (
        as_json(read_properties('---\n{\n  "year": 1977, "seen": "2020-08-21",\n"cast": ["[[A]]"]\n}\n---')) == wanted
    )


def test_a_declared_type_wins_where_the_value_fits_it():
    declared = {"zip": "text", "rating": "number", "year": "number", "cast": "list", "done": "checkbox"}
    text = '---\nZip: 01234\nrating: "7"\nyear: unknown\ncast: Mark\ndone: "true"\n---'
    wanted = {"Zip": "01234", "rating": 7, "year": "unknown", "cast": ["Mark"], "done": True}
    assert read_properties(text, declared) == wanted


def test_each_item_of_a_list_is_a_row():
    rows = property_rows("---\nCast:\n  - Mark\n  - 7\nnone:\nempty: []\n---")
    assert [(row.key, row.type, row.folded, row.number) for row in rows] == [
        ("cast", "text", "mark", None),
        ("cast", "number", "7", 7),
        ("none", "null", "", None),
        ("empty", "list", "", None),
    ]
