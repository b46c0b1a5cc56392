import random
from dataclasses import replace

import pytest

from remind_ls.notes.diagnostics.problems import CheckedFile
from remind_ls.notes.diagnostics.rules import RULES, diagnose, rules_for
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.privacy.screen import Screen
from tests.support.cursor import act

OTHERS = {
    "Plan.md": "# Plan\n\n## Budget\n\nText ^id1\n",
    "x/twin.md": "",
    "y/twin.md": "",
    "img/photo.png": "",
    "x/deep.md": "",
}


def codes(vault, text, **files):
    return [one["code"] for one in vault.write(OTHERS | files | {"a.md": text}).memory.check("a.md")["problems"]]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *[
            ("[[none]]", "unwritten-note"),
            ("[[v1.2]]", "unwritten-note"),
            ('---\na: "[[none]]"\n---', "unwritten-note"),
        ],
        *[("[a](none.md)", "missing-note"), ("[a][r]\n\n[r]: none", "missing-note")],
        *[("![[none.png]]", "missing-attachment"), ('<img src="none.svg">', "missing-attachment")],
        *[("[[Plan#None]]", "missing-heading"), ("[a](#none)", "missing-heading"), ("[[Plan#^none]]", "missing-block")],
        *[("Said[^1].", "missing-footnote"), ("[some text][none]", "missing-label"), ("[none][]", "missing-label")],
        *[("[[twin]]", "ambiguous-name"), ("[a](plan.md)", "wrong-case"), ("![a](IMG/photo.png)", "wrong-case")],
        *[
            ("[a](deep.md)", "indirect-path"),
            ("A ^x\n\nB ^X", "duplicate-block-id"),
            ("#\u00a0Title", "broken-heading"),
        ],
        ("[r]\n\n[r]: https://a.org\n[R]: https://b.org", "duplicate-label"),
        ("[r]: https://a.org", "unused-definition"),
        ("[[Plan|the plan]] [b]()\n\n[Plan]: Plan.md", "empty-link"),
    ],
)
def test_each_problem_has_its_code_and_its_own_severity(vault, text, code):
    assert codes(vault, text) == [code]
    vault.configure(diagnostics={code.replace("-", "_"): "error"})
    assert [one["severity"] for one in vault.memory.check()["problems"]] == ["error"]
    assert codes(vault.configure(diagnostics={code.replace("-", "_"): "off"}), text) == []


@pytest.mark.parametrize(
    "text",
    [
        "[[plan]] [[plan#budget]] [[x/twin]] ![[photo.png#outline]] [[Budget]] [a](Plan.md#L3) [b](#) [c](#top)",
        "[a](img/) [b](/site/route) [c](../std/index.html) [d](Plan.html#budget) [e](Plan.md#:~:text=x)",
        "%% [[none]]\n\n[a](none.md) %%",
        "---\na: [[none]]\n---",
        "matrix[i][j], [1][2], [x][ ], [just words], [!note] and [^a-z]+ or [^0-9]",
        "[[{{title}}]] [a](<% link %>) [b]({{url}})",
        "[[TOC]] [[_TOC_]] x[[i]] <code>[[x]]</code> [a](Plan.md#user-content-budget)",
        '<a href="#hook">x</a>',
        "```\n#\u00a0a ^x\nb ^x\n```",
    ],
)
def test_no_false_alarm(vault, text):
    assert codes(vault, text) == []


def test_obsidian_searches_for_markdown_links_so_that_is_no_problem_there(vault):
    assert codes(vault.write({".obsidian/app.json": ""}), "[a](deep.md)") == []


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("[[Pl‸na#Budget|x]]", "Did you mean Plan.md", {"a.md": "[[Plan#Budget|x]]"}),
        ("![a](fot‸o.png)", "Did you mean img/photo", {"a.md": "![a](img/photo.png)"}),
        ("[[Plan#Bud‸gte]]", "Did you mean", {"a.md": "[[Plan#Budget]]"}),
        ("[a](Plan.md#bud‸gte)", "Did you mean", {"a.md": "[a](Plan.md#budget)"}),
        ("[[Plan#^i‸d2]]", "Did you mean", {"a.md": "[[Plan#^id1]]"}),
        ("[[tw‸in]]", "Link to y/twin", {"a.md": "[[y/twin]]"}),
        ("[a](./pl‸an.md#budget)", "Link to", {"a.md": "[a](./Plan.md#budget)"}),
        ("[a](de‸ep.md)", "Link to", {"a.md": "[a](x/deep.md)"}),
        ("[text][re‸fs]\n\n[ref]: Plan.md", "Did you mean", {"a.md": "[text][ref]\n\n[ref]: Plan.md"}),
        ("Said[^‸1].\n", "Define", {"a.md": "Said[^1].\n\n[^1]: \n"}),
        ("#‸\u00a0Title", "Use an ordinary", {"a.md": "# Title"}),
        ("[a](Plan.md#next-‸steps)", "Add the heading", {"Plan.md": OTHERS["Plan.md"] + "\n## Next steps\n"}),
        (
            "# A\n## One\n## Two\n[[#One#N‸ew]]",
            "Add the heading",
            {"a.md": "# A\n## One\n\n### New\n## Two\n[[#One#New]]"},
        ),
        ("[a](b.md#n‸ew)", "Create", {"b.md": "# b\n\n## New\n"}),
        ("[[New ‸idea#Why]]", "Create", {"New idea.md": "# New idea\n\n## Why\n"}),
        ("[a](sub/new%20‸one.md)", "Create", {"sub/new one.md": "# new one\n"}),
    ],
)
def test_a_quick_fix_mends_its_problem(vault, text, title, expected):
    assert act(vault, OTHERS | {"a.md": text}, title) == expected
    assert vault.memory.check()["problems"] == []


def test_a_duplicate_id_gets_a_new_one(vault):
    assert act(vault, {"a.md": "A ^x\n\nB ^‸x"}, "Give")["a.md"].startswith("A ^x\n\nB ^")
    assert vault.memory.check()["problems"] == []


@pytest.mark.parametrize(
    ("settings", "path", "text"),
    [
        ({}, "sub/Idea.md", "# Idea\n"),
        ({".obsidian/app.json": {}}, "Idea.md", "# Idea\n"),
        (
            {".obsidian/app.json": {"newFileLocation": "folder", "newFileFolderPath": "Inbox"}},
            "Inbox/Idea.md",
            "# Idea\n",
        ),
        (
            {
                ".remindb/config.json": {"notes": {"folder": "n", "template": ".t"}},
                ".t": "\ufeff{{title}}\r\n{{date:YYYY}}",
            },
            "n/Idea.md",
            "Idea\n2023",
        ),
        (
            {".foam/templates/new-note.md": "---\nfoam_template:\n  name: x\n---\n\n# ${FOAM_TITLE}!"},
            "sub/Idea.md",
            "# Idea!",
        ),
    ],
)
def test_a_new_note_follows_the_workspaces_folder_and_template(vault, settings, path, text):
    assert act(vault, settings | {"sub/a.md": "[[I‸dea]]"}, "Create") == {path: text}


def test_what_an_earlier_check_knows_of_the_text_changes_no_result(vault):
    chance = random.Random(1)
    parts = ["[[b]]", "[[b#Two]]", "[b](B.md)", "[[c]] x[[c]]", "A ^x", "#\u00a0T", "[r]: b.md", "[r]: c.md", "[r]"]
    parts += ["private: true", "<!-- remind-ignore -->", "%%", "[x](#two)", "## Two"]
    earlier, reused, seen = None, 0, set()
    for step in range(60):
        if step % 3 == 0:
            vault.workspace.buffers.put("a.md", Text.of("\n\n".join(chance.choices(parts, k=12))), step)
        other = chance.choice(["b.md", "x/b.md", "y/b.md", "c.md"])
        if (vault.root / other).exists():
            (vault.root / other).unlink()
        else:
            vault.write({other: chance.choice(["# One", "## Two"])})
        vault.save({})
        view, lines = View(vault.workspace), chance.choice([None, None, None, range(9)])
        fresh = CheckedFile(view, "a.md", view.note("a.md"), Screen(vault.workspace), lines)
        again = replace(fresh, earlier=earlier)
        found = diagnose(again, rules_for("editor"))
        assert found == diagnose(fresh, rules_for("editor"))
        reused += again.text is earlier
        earlier = again.text
        seen |= {one.code for one in found}
    assert reused > 15
    assert seen >= {"ambiguous-name", "unwritten-note", *(rule.code for rule in RULES if rule.reads_only_text)}
