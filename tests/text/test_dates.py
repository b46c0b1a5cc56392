from datetime import date, datetime

import pytest

from remind_ls.text.dates import parse_day, parse_past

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


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("2026-03-01", "2026-03-01", "2026-03-02"),
        ("2025-12", "2025-12-01", "2026-01-01"),
        ("Monday", "2026-03-02", "2026-03-03"),
        ("wednesday", "2026-03-04", "2026-03-05"),
        ("last wednesday", "2026-02-25", "2026-02-26"),
        ("a year ago", "2025-03-04", "2025-03-05"),
        ("2 hours ago", "2026-03-04 10:00", "2026-03-04 10:00:01"),
        ("yesterday at 9:30", "2026-03-03 09:30", "2026-03-03 09:31"),
        ("2026-03-01T09:15", "2026-03-01 09:15", "2026-03-01 09:16"),
        ("2026-03-01T09:15:07Z", "2026-03-01 10:15:07+01:00", "2026-03-01 10:15:08+01:00"),
        ("2026-03-01 09:15:00 +0100", "2026-03-01 08:15Z", "2026-03-01 08:15:01Z"),
    ],
)
def test_a_past_time_is_a_month_a_day_a_minute_or_a_second(phrase, start, end):
    period = parse_past(phrase, datetime(2026, 3, 4, 12))
    assert period == tuple(datetime.fromisoformat(time).timestamp() for time in (start, end))


@pytest.mark.parametrize(
    "phrase", ["", "soon", "2026-13", "2026-02-30", "monday 25:00", "999999 years ago", "0001-01-01"]
)
def test_what_is_no_time_is_not_read_as_one(phrase):
    assert parse_past(phrase, datetime(2026, 3, 4, 12)) is None
