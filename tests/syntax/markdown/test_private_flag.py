import pytest

from remind_ls.syntax.markdown.private_flag import find_flag, page_says_private, says_private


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
        *("private: false", "private:\nyes_no: 1", "repo:\n  private: true", "a: {private: true}"),
        *('title: "Why we set private: true"', "repos:\n  - private: true", "private_on: 2026-01-01"),
    ],
)
def test_other_front_matter_does_not(entries):
    assert not says_private(f"---\n{entries}\n---")


def test_front_matter_below_a_blank_line_counts_but_a_sentence_does_not():
    assert says_private("private: true\n---")
    assert not says_private("private: true keeps npm from publishing it.")


@pytest.mark.parametrize(
    "entries",
    [
        *("private: very much so", "private: 10", "private: ?", "private: no idea", 'private: "for now, yes"'),
        *(
            'private: "#diary"',
            "private: [ann]",
            "private:\n  - ann",
            "private:\n  until: 2030",
            "private: |\n  my diary",
        ),
        *("is_private: true", "isPrivate: true", "is-private: sort of", '{"private": "for now"}', '{"isPrivate": 1}'),
    ],
)
def test_a_flag_that_is_not_plainly_false_hides_and_is_pointed_out(entries):
    flag = find_flag(f"---\n{entries}\n---")
    assert flag and not flag.is_proper


@pytest.mark.parametrize(
    "value",
    ["", " # later", " False # for now", " 0", " ~", ' ""', " []", " 'no'", "\n  false", " !!bool false", " public"],
)
def test_a_plainly_false_value_does_not(value):
    assert not says_private(f"---\nprivate:{value}\ntitle: A\n---")
    assert not says_private(f"---\nis_private:{value}\n---")


def test_a_doubtful_value_counts_in_misplaced_front_matter_but_not_in_prose():
    assert says_private("Stray line\n\n---\nprivate: very much so\n---")
    assert page_says_private("--- title: A private: very much so ---")
    assert not page_says_private("--- private: false title: A ---")
    assert not says_private('---\n{"private": false, "a": 1}\n---')
    assert not says_private("Access\n\n---\nPrivate: only the class can see it.")
    assert not says_private("Access\n\nprivate: only the class can see it")


def test_the_mistyped_key_that_counts_is_the_one_pointed_out():
    text = "```\nprivat: true\nprivat: true\n```\n\nPrivatte: yes\n\n`pirvate: true`"
    flag = find_flag(text)
    assert text[flag.start : flag.end] == "Privatte" and not flag.is_proper


@pytest.mark.parametrize("value", ["1 Zimmer", "1/2", "030 1234", "on request", "Haus"])
def test_a_mistyped_key_counts_only_if_it_says_yes(value):
    assert not says_private(f"---\nPrivat: {value}\n---")
