"""The expected values are what Moment 2.29 prints."""

from datetime import datetime

import pytest

from remind_ls.text.moment import ENGLISH, format_date, locale_named

SATURDAY = datetime(2027, 1, 2, 15, 4)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("YYYY/MM-MMM/D.M.YY dddd [Day] Do h:mm a", "2027/01-Jan/2.1.27 Saturday Day 2nd 3:04 pm"),
        ("GGGG-[W]WW gggg-ww GG gg Wo wo", "2026-W53 2027-01 26 27 53rd 1st"),
        (r"DDD DDDD DDDo E e d dd Qo k \Q", "2 002 2nd 6 6 6 Sa 1st 15 Q"),
        ("LL [LL] LT", "January 2, 2027 LL 3:04 PM"),
    ],
)
def test_tokens(pattern, expected):
    assert format_date(SATURDAY, pattern) == expected


@pytest.mark.parametrize(
    ("name", "pattern", "expected"),
    [
        ("en-gb", "gggg-ww e MMM", "2026-53 5 Jan"),
        ("de", "gggg-ww dddd Do MMMM", "2026-53 Samstag 2. Januar"),
        ("ru", "MMMM", "январь"),
        ("ru", "D MMMM", "2 января"),
    ],
)
def test_a_locale_gives_names_and_weeks(name, pattern, expected):
    assert format_date(SATURDAY, pattern, locale_named(name)) == expected


def test_another_first_day_moves_the_first_week_as_in_moment():
    locale = ENGLISH._replace(weeks=ENGLISH.weeks.starting_on(0))
    assert [format_date(datetime(2023, 1, day), "gggg-ww", locale) for day in (1, 2)] == ["2022-53", "2023-01"]
