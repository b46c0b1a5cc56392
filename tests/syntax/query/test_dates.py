from remind_ls.syntax.query.dates import named_date


def test_a_date_is_read_in_its_usual_spellings_and_nothing_else_is():
    expected = {
        "on 8 May, 2023?": "2023-05-08",
        "the 3rd of Sep. 2024": "2024-09-03",
        "March 15, 2024": "2024-03-15",
        "in October 2023": "2023-10-*",
        "by feb 29": "*-02-29",
        "2026-03-01": "2026-03-01",
        "2026-03": "2026-03-*",
        **dict.fromkeys(["may I", "31 April", "2026-13", "0 May", "2026-03-0199", "3 marches", "2023", "٣ may"]),
    }
    assert {text: (found := named_date(text)) and found.pattern for text in expected} == expected
