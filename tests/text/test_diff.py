import pytest

from remind_ls.text.diff import merge


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("Xbcde", "abcdY", "XbcdY"),
        ("abXcde", "abcd", "abXcd"),
        ("aXcde", "aXcde", "aXcde"),
        ("aXcde", "aYcde", None),
        ("abXcde", "abYcde", None),
        ("ae", "abXde", None),
    ],
)
def test_merge(ours, theirs, merged):
    assert merge(list("abcde"), list(ours), list(theirs)) == (merged and list(merged))
