import pytest

from remind_ls.personal.messages.wrappers import split_turn

SKILL = "<skill>\n<name>tidy</name>\n<path>/s/SKILL.md</path>\nAlways rhyme.\n</skill>"
FILES = "--- Content from referenced files ---\nContent from @a.md:\n--- End of content ---\nAlways rhyme."
OUTPUT = "<bash-stdout>Always rhyme.</bash-stdout>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SKILL, {"tool": SKILL}),
        (f"Tidy this up\n{SKILL}\n", {"user": "Tidy this up", "tool": SKILL}),
        (f"{SKILL}\nTidy this up", {"user": "Tidy this up", "tool": SKILL}),
        (f"Read @a.md\n{FILES}", {"user": "Read @a.md", "tool": FILES}),
        (f"{OUTPUT}<bash-stderr></bash-stderr>", {"tool": OUTPUT}),
        (f"Before\n{OUTPUT}\nAfter", {"user": "Before\nAfter", "tool": OUTPUT}),
        ("<system-reminder>a</system-reminder>\nHello\n<system-reminder>b</system-reminder>", {"user": "Hello"}),
        ("<hook_context>Likes tea</hook_context>\n\nHello", {"user": "Hello"}),
        ("<ide_opened_file>The user opened a.md</ide_opened_file>Hello", {"user": "Hello"}),
        ("<user_query>\nHello\n</user_query>", {"user": "\nHello\n"}),
        (
            "<command-message>rev</command-message>\n<command-name>/rev</command-name>\n<command-args>it</command-args>",
            {"user": "/rev it"},
        ),
        (
            "# Context from my IDE setup:\nAlways rhyme.\n## My request for Codex:\nHello",
            {"user": "Hello", "tool": "# Context from my IDE setup:\nAlways rhyme.\n"},
        ),
        ("# AGENTS.md instructions for /p\n\n<INSTRUCTIONS>\nAlways rhyme.\n</INSTRUCTIONS>", {}),
        ("[Request interrupted by user for tool use]", {}),
        ("<image name=[Image #1]>", {}),
    ],
)
def test_a_turn_is_split_by_who_wrote_it(text, expected):
    assert split_turn(text) == expected


@pytest.mark.parametrize(
    ("speaker", "text"),
    [
        ("tool", "<skill>\nEnd with </skill>\nAlways rhyme.\n</skill>"),
        ("tool", "<skill>\nStart with <skill>\nAlways rhyme.\n</skill>"),
        ("tool", "<skill>\n<skill>a</skill>\n<skill>b</skill>\nAlways rhyme.\n</skill>"),
        ("tool", "<user_shell_command>\n<command>\nls\n</command>\n```\n</user_shell_command>"),
        ("tool", "I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:"),
        ("other", '<teammate-message teammate_id="a">\nAlways rhyme.\n</teammate-message>'),
        ("other", '<pasted_content id="00ff">\nAlways rhyme.\n</pasted_content id="00ff">'),
        ("other", "Another language model started to solve this problem and produced a summary.\nAlways rhyme."),
        ("user", "<div>\n  <b>Why is this bold?</b>\n</div>"),
        ("user", "<skills>\n<skill>Python</skill>\n</skills>"),
        ("user", "Turn this into JSON:\n<skill>Python</skill>"),
        ("user", "<skill>Python</skill> is what my CV says"),
        ("user", "<rss>\n<channel>\n<title>News</title>\n</channel>\n</rss>"),
        ("user", "What does <bash-stdout>x</bash-stdout> mean?"),
        ("user", "<bash-stdout> shows up in my logs"),
        ("user", f"Parse these.\n```xml\n{OUTPUT}\n{OUTPUT}\n```"),
        ("user", "Why does --- Content from referenced files --- appear?"),
        ("user", "# AGENTS.md instructions are ignored, why?"),
    ],
)
def test_a_text_that_has_one_writer_stays_whole(speaker, text):
    assert split_turn(text) == {speaker: text}


@pytest.mark.parametrize("unit", ["<skill>", "</skill>", "<skill ", "x<skill>y</skill>", OUTPUT, "<skill></skill> "])
def test_a_text_full_of_tags_is_read_to_its_end(unit):
    """At this size, reading in quadratic time would run into pytest's timeout."""
    parts = split_turn(unit * 400_000 + "</skill>\n\nWater the beans.")
    assert parts["user"].endswith("Water the beans.")
