from datetime import date, datetime

import pytest

from remind_ls.text.dates import format_date, parse_day

FRIDAY = date(2027, 1, 29)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        *[
            ("Tomorrow", "2027-01-30"),
            ("friday", "2027-01-29"),
            ("next  friday", "2027-02-05"),
            ("last friday", "2027-01-22"),
        ],
        *[
            ("last monday", "2027-01-25"),
            ("next month", "2027-02-28"),
            ("2 weeks ago", "2027-01-15"),
            ("-1", "2027-01-28"),
        ],
        *[("2026-05-03", "2026-05-03"), ("2026-02-30", None), ("3 days", None), ("soon", None)],
    ],
)
def test_days(phrase, expected):
    assert parse_day(phrase, FRIDAY) == (expected and date.fromisoformat(expected))


def test_formats():
    moment = datetime(2027, 1, 2, 15, 4)
    assert (
        format_date(moment, "YYYY/MM-MMM/D.M.YY dddd [Day] Do h:mm a") == "2027/01-Jan/2.1.27 Saturday Day 2nd 3:04 pm"
    )
    assert format_date(moment, "GGGG-[W]WW gggg-ww") == "2026-W53 2027-01"
