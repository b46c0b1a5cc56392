import pytest

from remind_ls.text.word_changes import count_words, losses, with_losses_put_back, word_changes


def test_only_the_words_that_differ_are_named():
    old, new = (
        ["Intro", "", "Plant the quince", "by the wall.", "我喜欢北京"],
        ["Intro", "", "Plant the", "pear by the wall.", "我喜欢南京"],
    )
    changes = [(change.line, change.removed, change.added) for change in word_changes(old, new)]
    assert changes == [(3, "quince", "pear"), (4, "北", "南")]
    assert count_words("- [ ] Buy **two** | 北京") == 4


def test_a_sentence_that_is_moved_or_wrapped_anew_is_not_lost():
    assert losses("One goes here. Two goes\nthere.", "Two goes there.\nOne goes here.") == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("- a\n- quince\n- b", "- a\n- b\n- c", "- a\n- quince\n- b\n- c"),
        ("- [ ] a\n- [ ] quince", "- [ ] a\n- [ ] pear", "- [ ] a\n- [ ] quince\n- [ ] pear"),
        ("Dig. Plant quince. Rest.", "Dig. Rest. Eat.", "Dig. Plant quince. Rest. Eat."),
        ("Dig. Plant quince.", "Dig.", "Dig. Plant quince."),
        ("Plant quince. Dig.", "Dig.", "Plant quince. Dig."),
        (
            "Plant the old quince here. Dig.",
            "Plant the old pear here. Dig. Eat.",
            "Plant the old quince here. Dig. Eat.",
        ),
        ("- Dig. Plant quince.\n- Rest.", "- Dig.\n- Rest.", "- Dig. Plant quince.\n- Rest."),
        ("- a\n- Quince. Medlar.\n- b", "- a\n- b", "- a\n- Quince. Medlar.\n- b"),
        ("- Quince. Medlar.\n- b", "- Medlar.\n- b", "- Quince. Medlar.\n- b"),
        ("- Aa. Bb.\n- Cc. Dd.\n- Ee. Ff.", "- Aa.\n- Ff.", "- Aa. Bb.\n- Cc. Dd.\n- Ee. Ff."),
        ("- [ ] jam\n- [ ] b", "- [x] b\n- [ ] more jam now", "- [ ] jam\n- [x] b\n- [ ] more jam now"),
        ("| a |\n|---|\n| quince |", "| a |\n|---|\n| pear |", "| a |\n|---|\n| quince |\n| pear |"),
    ],
)
def test_what_was_lost_comes_back_beside_what_was_added(old, new, expected):
    assert with_losses_put_back(old, new) == expected


def test_a_blank_line_does_not_pair_the_wrong_paragraphs():
    old = ["# A", "", "The tapir sleeps", "", "Plant the quince. Water it well.", "", "| 1 |", "| 2 |"]
    new = ["# A", "", "Water it well.", "", "| 1 |"]
    assert [(change.removed, change.added) for change in word_changes(old, new)] == [
        ("The tapir sleeps Plant the quince.", ""),
        ("| 2 |", ""),
    ]
