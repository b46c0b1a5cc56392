"""`show --expand`: what each kind of link and embed becomes."""

import os

SOURCE = """---
aliases: [Hut]
---
# Shed

## Hand tools

A spade[^1] and [a fork][f]. ![pic](pic%201.png) %%not
for print%%

## Rules

Oil it | dry it. ^oil

- Lock up
    - twice ^lock

[^1]: Rusty.

[f]: ../Plan.md#beds
"""
TOOLS = "## Hand tools\n\nA spade[^1-embed1] and [a fork][f-embed1]. ![pic](out/pic%201.png)"
CASES = {
    "[[Shed]] [[Hut|it]] [[Shed#Hand tools]] [[Shed#^oil]] [[Nowhere]] `[[Shed]]`": (
        "[Shed](out/Shed.md) [it](out/Shed.md) [Shed > Hand tools](out/Shed.md#hand-tools) "
        "[Shed > oil](out/Shed.md) Nowhere `[[Shed]]`"
    ),
    "![](pic%201.png) [it](Shed.md#Hand%20tools) [no](no.md)": (
        "![](out/pic%201.png) [it](out/Shed.md#hand-tools) [no](no.md)"
    ),
    "# Top\n\n[[#Top]]": "# Top\n\n[Top](#top)",
    "![[pic 1.png|100]] ![[pic 1.png|A shed|9x9]] ![[a.pdf#page=2]]": (
        "![](out/pic%201.png) ![A shed](out/pic%201.png) [a.pdf > page=2](a.pdf#page=2)"
    ),
    "Mine[^1].\n![[Shed#Hand tools]]\nEnd.\n\n[^1]: Own.": (
        f"Mine[^1].\n\n{TOOLS}\n\nEnd.\n\n[^1]: Own.\n\n[^1-embed1]: Rusty.\n\n[f-embed1]: #beds"
    ),
    "So: ![[Shed#^oil]] And ![](out/Shed.md#^lock).": "So: Oil it | dry it. And twice.",
    "| a | b |\n|---|---|\n| ![[Shed#^oil]] | [[Shed\\|it]] |": (
        "| a | b |\n|---|---|\n| Oil it \\| dry it. | [it](out/Shed.md) |"
    ),
    "> ![[Two]]\n\n1. ![[Two]]": "> One.\n> \n> Two.\n\n1. One.\n   \n   Two.",
    "Start.\n\n![[Loop]]": "Start.\n\nLoop. Plan",
    "![[#B]]\n\n# B\n\nText.": "# B\n\nText.\n\n# B\n\nText.",
    '---\nup: "[[Shed]]"\n---\nText. ^own': '---\nup: "Shed"\n---\nText.',
}


def test_links_and_embeds_become_portable(vault):
    others = {"out/Shed.md": SOURCE, "out/pic 1.png": b"\0", "a.pdf": b"\0", "Two.md": "One.\n\nTwo.\n"}
    vault.write(others | {"Loop.md": "Loop. ![[Plan]]\n"})
    for written, expected in CASES.items():
        vault.save({"Plan.md": written})
        result = vault.memory.show("Plan", expand=True)
        assert result["text"] == expected + "\n"
        assert result.get("note") == (
            "not expanded: the embed of Plan would contain itself" if "Loop" in written else None
        )


def test_embeds_and_names_are_those_of_that_time(vault):
    vault.save({"a.md": "![[Hut]]\n\n[[c]] [[later]]\n", "b.md": "---\naliases: [Hut]\n---\nOld.\n", "c.md": "See.\n"})
    (vault.root / "c.md").unlink()
    vault.save({"b.md": "New.\n", "later.md": "Later.\n"})
    assert vault.memory.show("a", at=1, expand=True)["text"] == "Old.\n\n[c](c.md) later\n"


def test_the_shell_pipes_only_the_text_and_in_utf_8(vault):
    done = vault.write({"a.md": "北京 ![[b]]\n"}).shell(
        "show", "a", "--expand", env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.stdout, done.stderr) == ("北京 b\n", "warning: not expanded: the embed of b leads nowhere\n")


def test_embeds_that_multiply_are_cut_short(vault):
    vault.save({f"n{level}.md": f"![[n{level + 1}]]\n\n" * 9 for level in range(9)} | {"n9.md": "End.\n"})
    assert "is past the limit on embeds" in vault.memory.show("n0", expand=True)["note"]
