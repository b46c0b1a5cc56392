"""New notes, periodic notes and capture, by the vault's own settings. The clock stands on Tuesday, 14 November 2023."""

import json
from datetime import datetime

import pytest

from remind_ls import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.notes.templates import new_note
from remind_ls.syntax.markdown.destinations import wiki_destination

PERIODIC = ".obsidian/plugins/periodic-notes/data.json"
CALENDAR = ".obsidian/plugins/calendar/data.json"
ENABLED = ".obsidian/community-plugins.json"


@pytest.fixture(autouse=True)
def noon(vault):
    vault.clock.seconds = datetime(2023, 11, 14, 12, 30).timestamp()


def made(vault, *date, **options):
    file = vault.memory.daily(*date, **options)["file"]
    return file, vault.read(file)


def test_periods_have_the_plugins_default_names(vault):
    asked = [("today", "week"), ("last week", "week"), ("2023-W02", "week"), ("-1", "month"), ("2019-03", "month")]
    asked += [("next", "quarter"), ("2019", "year")]
    found = [vault.memory.daily(date, period=period) for date, period in asked]
    assert [(one["file"].removesuffix(".md"), one["date"]) for one in found] == [
        *[("2023-W46", "2023-11-12"), ("2023-W45", "2023-11-05"), ("2023-W02", "2023-01-08")],
        *[("2023-10", "2023-10-01"), ("2019-03", "2019-03-01"), ("2024-Q1", "2024-01-01"), ("2019", "2019-01-01")],
    ]
    for date in ("9999-12-31", "0001-01-01", "+9999"):
        with pytest.raises(UsageError, match="is not a day"):
            vault.memory.daily(date, period="year")


def test_periodic_notes_comes_before_calendar_and_the_core_plugin_while_it_is_on(vault):
    weekly = {"enabled": True, "folder": "W/", "format": "GGGG-[W]WW", "template": "T/week"}
    vault.write(
        {
            PERIODIC: {"weekly": weekly, "daily": {"enabled": False, "folder": "no"}},
            CALENDAR: {"weeklyNoteFolder": "C", "weekStart": "monday"},
            ".obsidian/daily-notes.json": {"folder": "D"},
            "T/week.md": "{{title}}: {{monday:D}} to {{ Sunday:D MMM }}, after [[{{date-1w}}]] at {{time}}\n",
        }
    )
    assert made(vault, "2023-11-19", period="week") == (
        "W/2023-W46.md",
        "2023-W46: 13 to 19 Nov, after [[2023-W45]] at 12:30\n",
    )
    assert made(vault)[0] == "D/2023-11-14.md"
    assert new_note(vault.workspace, wiki_destination("2023-W45"), "a.md")[0] == "W/2023-W45.md"
    vault.write({ENABLED: json.dumps(["calendar"])})
    assert made(vault, "2023-11-19", period="week")[0] == "C/2023-W46.md"
    assert made(vault.configure(weekly={"folder": "ours"}), period="week")[0] == "ours/2023-W46.md"


def test_the_active_calendar_set_and_the_locale_count(vault):
    month = {"enabled": True, "format": "YYYY/MMMM", "templatePath": "m.md"}
    sets = [{"id": "Old", "month": {"enabled": True, "folder": "no"}}, {"id": "Mine", "month": month}]
    vault.write({PERIODIC: {"activeCalendarSet": "Mine", "calendarSets": sets}, "m.md": "{{month+1M:MMMM}} {{date}}"})
    vault.write({".obsidian/app.json": {"localeOverride": "de"}})
    assert made(vault, "2023-02-20", period="month") == ("2023/Februar.md", "März 2023/Februar")


def test_a_week_that_was_begun_in_its_second_month_is_found(vault):
    vault.configure(weekly={"format": "MM/[W]ww"}).write({"11/W44.md": "Mine."})
    assert made(vault, "2023-10-30", period="week") == ("11/W44.md", "Mine.")


def test_a_path_in_the_settings_is_normalised_as_obsidian_does(vault):
    vault.write({".obsidian/daily-notes.json": {"folder": "Ta\u0308glich", "format": "D\xa0MMM"}})
    assert made(vault)[0] == "T\xe4glich/14 Nov.md"


def test_a_wrong_value_is_named(vault):
    done = vault.write({CALENDAR: {"weekStart": "mo", "localeOverride": "xx", "weeklyNoteFolder": "../x"}}).shell(
        "daily", "2026-05-03", "--period", "week"
    )
    assert done.stdout == "2026-W19.md\n"
    assert all(
        f"calendar/data.json: {key} was" in done.stderr for key in ("weekStart", "localeOverride", "weeklyNoteFolder")
    )


def test_a_new_note_takes_a_template_by_name(vault):
    vault.write(
        {
            ".obsidian/app.json": {"newFileLocation": "folder", "newFileFolderPath": "Inbox"},
            ".obsidian/templates.json": {"folder": "Meta", "dateFormat": "D MMM", "timeFormat": "h a"},
            "Meta/Work/Meeting.md": "# {{title}}\n{{date}}, {{time}}, [[{{yesterday}}]] {{other}}\n",
            "Meta/Diary.md": "Hush\n",
        }
    ).configure(agents={"exclude": ["Meta/Diary.md"]})
    assert vault.memory.new("v1.2 plan", template="meeting") == {"file": "Inbox/v1.2 plan.md"}
    assert vault.read("Inbox/v1.2 plan.md") == "# v1.2 plan\n14 Nov, 12 pm, [[2023-11-13]] {{other}}\n"
    assert vault.read(vault.memory.new("Beds/Leeks")["file"]) == "# Leeks\n"
    before = vault.files()
    for name, template, error, words in [
        ("V1.2 Plan", None, ConflictError, "already exists"),
        ("x", "Meting", NotFoundError, "there are Diary, Work/Meeting"),
        ("x", "Diary", RemindError, "it is private"),
        ("x", "../y", UsageError, "inside the root"),
        ("../x", None, UsageError, "outside the workspace"),
        ("a#b", None, UsageError, "with # in its name"),
        (" ", None, UsageError, "needs a name"),
    ]:
        with pytest.raises(error, match=words):
            vault.memory.new(name, template=template)
    assert vault.files() == before


@pytest.mark.parametrize(
    ("before", "words", "after", "line"),
    [
        (None, "Frost", "# 2023-11-14\n\n- Frost\n", 3),
        ("", "Frost", "- Frost\n", 1),
        (
            "\ufeff* Sun\r\n  and wind\r\n\r\n",
            "[ ] Sow\npeas",
            "\ufeff* Sun\r\n  and wind\r\n* [ ] Sow peas\r\n\r\n",
            3,
        ),
        ("Prose", "- [ ] Sow", "Prose\n\n- [ ] Sow\n", 3),
    ],
)
def test_a_line_is_captured_at_the_end(vault, before, words, after, line):
    vault.write({} if before is None else {"2023-11-14.md": before})
    assert vault.memory.daily(add=words)["line"] == line
    assert vault.read("2023-11-14.md") == after


def test_a_capture_loses_nothing(vault):
    vault.write({"2023-11-14.md": "Caf\xe9".encode("cp1252")})
    with pytest.raises(RemindError, match="UTF-8"):
        vault.memory.daily(add="Frost")
    with pytest.raises(UsageError, match="add is empty"):
        vault.memory.daily("tomorrow", add=" ")
    assert vault.files() == {"2023-11-14.md": b"Caf\xe9"}


@pytest.mark.parametrize("opening", ["```", "%% aside", "<!-- aside", "$$"])
def test_a_line_is_not_captured_into_what_is_left_open(vault, opening):
    text = f"%% closed %%\n\n{opening}\nx\n\ny\n"
    vault.write({"2023-11-14.md": text})
    with pytest.raises(RemindError, match=r"left open at 2023-11-14\.md:3"):
        vault.memory.daily(add="Frost")
    assert vault.read("2023-11-14.md") == text
