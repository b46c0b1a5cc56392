import pytest

from remind_ls.syntax.markdown.private_flag import says_private


@pytest.mark.parametrize(
    "entries",
    [
        "a: b\nprivate: true # why",
        "Private: 'yes'",
        "private: 1",
        *("private true", "private; true", "private: **true**", "private: (true)", "private: \u2033true\u2033"),
        *("- private: true", "title: Diary private: true", "title: Diary, private: true"),
        "{{date}}\nprivate: true",
        "{{title}}: x\nprivate: true",
        "{% include x %}\nprivate: true",
        "private: !!bool true",
        "private:\n  true",
        'private:\n  - "true"',
        "# note\n  a: b\n  private: true",
        '{\n  "a": 1,\n  "private": true\n}',
    ],
)
def test_any_way_to_say_so_makes_a_note_private(entries):
    assert says_private(f"---\n{entries}\n---")


@pytest.mark.parametrize(
    "entries",
    [
        *("private: false", "private: 10", "private:\nyes_no: 1", "repo:\n  private: true", "a: {private: true}"),
        *('title: "Why we set private: true"', "repos:\n  - private: true", "private_on: 2026-01-01"),
    ],
)
def test_other_front_matter_does_not(entries):
    assert not says_private(f"---\n{entries}\n---")


def test_front_matter_below_a_blank_line_counts_but_a_sentence_does_not():
    assert says_private("private: true\n---")
    assert not says_private("private: true keeps npm from publishing it.")
