from datetime import date

from remind_ls.text.recurrence import next_day

AFTER_WEDNESDAY_31_JANUARY = {
    "every 3 days": "2024-02-03",
    "every weekday": "2024-02-01",
    "every Sunday": "2024-02-04",
    "every 2 weeks on Monday, Tuesday": "2024-02-12",
    "every month": "2024-02-29",
    "every month on the 31st": "2024-03-31",
    "every month on the last": "2024-02-29",
    "every 2 months on the 2nd last Friday": "2024-03-22",
    "every April and December on the 1st and 24th": "2024-04-01",
    "every year": "2025-01-31",
    "every February on the 30th": "None",
    "every 0 days": "None",
    "every day on Friday": "None",
    "every week for 3 times": "None",
}


def test_rules():
    found = {rule: str(next_day(rule, date(2024, 1, 31))) for rule in AFTER_WEDNESDAY_31_JANUARY}
    assert found == AFTER_WEDNESDAY_31_JANUARY
