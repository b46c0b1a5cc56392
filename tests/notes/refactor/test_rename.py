import pytest

from remind_ls import RemindError
from remind_ls.notes.refactor.rename import renaming_at
from tests.support.cursor import changed, load

CAMP = "# Camp\n\n## Packing list\n\n### Food\n\nTent. ^kit\n\n## Route\n\n### Food\n"


def rename(vault, files, new):
    at = load(vault, files)
    return changed(vault, at, renaming_at(at.view, at.path, at.span.start).plan(new))


@pytest.mark.parametrize(
    ("links", "new", "expected"),
    [
        ("[[camp#Pack‸ing list|x]] [[camp#packing LIST]]", "To do", "[[camp#To do|x]] [[camp#To do]]"),
        ("[a](camp.md#pack‸ing-list) [b](camp.md#Packing%20list)", "A & B", "[a](camp.md#a--b) [b](camp.md#A%20&%20B)"),
        ("[t‸ext](camp.md#packing-list) [[camp#packing-list]]", "To do", "[text](camp.md#to-do) [[camp#to-do]]"),
        ("[[Pack‸ing list]] [[Packing list; source=camp.md]]", "To do", "[[To do]] [[To do; source=camp.md]]"),
        ("[[camp#Pack‸ing list#Food]]", "To do", "[[camp#To do#Food]]"),
        ("[[camp#Packing list#Fo‸od]] [b](camp.md#food-1)", "Meals", "[[camp#Packing list#Meals]] [b](camp.md#food)"),
        ("[[camp#Pack‸ing list]]", "What [is] `this`|#1", "[[camp#What is this 1]]"),
        (
            "[[camp#Pack‸ing list]] [[camp#Route]] [r](camp.md#route)",
            "Route",
            "[[camp#Route]] [[camp#route-1]] [r](camp.md#route-1)",
        ),
        ("[[camp#Route#Fo‸od]] [[camp#Food]]", "food", "[[camp#Route#food]] [[camp#Food]]"),
        ("[[camp#^k‸it]] [a](camp.md#^kit)", "^gear", "[[camp#^gear]] [a](camp.md#^gear)"),
    ],
)
def test_a_heading_or_block_is_renamed_from_a_link_and_each_link_keeps_its_style(vault, links, new, expected):
    result = rename(vault, {"camp.md": CAMP, "from.md": links}, new)
    assert result["from.md"] == expected
    assert new in result["camp.md"]
    assert vault.memory.check()["problems"] == []


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ("#‸# Old ##\n\n[[#Old]] [a](#old)", "New", "## New ##\n\n[[#New]] [a](#new)"),
        ("Old‸\r\n===\r\n\r\n[[#Old]]", "New", "New\r\n===\r\n\r\n[[#New]]"),
        ("## O‸ld {#id}\n\n[a](#id) [b](#old)", "New", "## New {#id}\n\n[a](#id) [b](#new)"),
        ("## Old {#i‸d}\n\n[a](#id) [b](#old)", "key", "## Old {#key}\n\n[a](#key) [b](#old)"),
        ("Text ^o‸ld\n\n[[#^OLD]]", "new", "Text ^new\n\n[[#^new]]"),
        ("A[^o‸ld][^old] [^other]\n\n[^old]: Note.", "new", "A[^new][^new] [^other]\n\n[^new]: Note."),
        ("[a][OLD] [old] [old][]\n\n[o‸ld]: https://x.org", "new", "[a][new] [new] [new][]\n\n[new]: https://x.org"),
        (
            "---\ntags: [old, older]\n---\n#o‸ld #Old/sub `#old`",
            "#new",
            "---\ntags: [new, older]\n---\n#new #new/sub `#old`",
        ),
        ("[[d/n‸ew]] [[e/new]] [[new]]", "y", "[[d/y]] [[e/new]] [[y]]"),
        ("[[not y‸et#x|y]] [a](not%20yet.md)", "so on", "[[so on#x|y]] [a](so%20on.md)"),
    ],
)
def test_renaming_in_one_note(vault, text, new, expected):
    assert rename(vault, {"a.md": text}, new) == {"a.md": expected}


def test_a_title_takes_its_links_along_and_captures_no_others(vault):
    files = {
        "a.md": "# Old ‸Title\n",
        "b.md": "# B\n## Plan B\n",
        "from.md": "[[Old Title]] [[old-title]] [[a]] [[Plan B]]",
    }
    assert rename(vault, files, "Plan B")["from.md"] == "[[Plan B]] [[plan-b]] [[a]] [[b#Plan B]]"


@pytest.mark.parametrize(
    ("cursor", "new", "path"),
    [
        ("[[ol‸d#A]]", "new", "sub/new.md"),
        ("[x](sub/‸old.md#a)", "to/new.md", "to/new.md"),
        ("[[old|te‸xt]]", "../v1.2", "v1.2.md"),
    ],
)
def test_a_note_is_renamed_from_a_link(vault, cursor, new, path):
    result = rename(vault, {"sub/old.md": "## A\n", "from.md": cursor}, new)
    assert (result["sub/old.md"], result[path], vault.memory.check()["problems"]) == (None, "## A\n", [])


@pytest.mark.parametrize(
    ("text", "new", "message"),
    [
        ("A ^o‸ne\n\nB ^two", "TWO", "already has the id"),
        ("A ^o‸ne", "a b", "only Latin letters"),
        ("#o‸ne #two", "two", "#two is already used"),
        ("#o‸ne", "a b", "not a tag"),
        ("[^o‸ne]\n\n[^one]: A\n[^two]: B", "two", "already defines two"),
        ("[to‸do] [plan]\n\n[todo]: b.md", "plan", r"already has \[plan\]"),
        ("[[no‸ne]]", "b", "b.md already has that name"),
        ("## O‸ne", " ", "one line"),
        ("O‸ne\n---", "- item", "would not be read as"),
        ("[[‸b]]", "a", "a.md already exists"),
    ],
)
def test_refusals(vault, text, new, message):
    with pytest.raises(RemindError, match=message):
        rename(vault, {"a.md": text, "b.md": ""}, new)


@pytest.mark.parametrize("text", ["Plain w‸ords", "`[[‸b]]`", "[x](https://‸x.org)", "[[b#no‸ne]]"])
def test_nothing_to_rename(vault, text):
    at = load(vault, {"a.md": text, "b.md": ""})
    assert renaming_at(at.view, at.path, at.span.start) is None
