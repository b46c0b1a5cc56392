import pytest

from remind_ls import RemindError
from remind_ls.syntax.markdown.parser import parse

TEXT = """## Compost

Compost needs air, water and a mix of green and brown waste. The neighbour's cat was here on Tuesday.
It sat on the lid for most of the afternoon, and would not be moved by anybody.
Turn the compost weekly so that air reaches the waste, as in [[Tools#Fork|the fork note]].
It rained, e.g. twice. ^rain
 A [guide](https://example.org/a_(b)) and the [rota][r] say more.[^1]

- Green waste is grass and peel
- Brown waste is card and leaves

```sh
echo [[not a link]]
```

[r]: rota.md
[^1]: From memory.
"""


def destinations(text):
    return {found.destination for found in parse(text.split("\n")).links if found.destination}


def test_a_summary_is_shorter_says_the_main_thing_and_keeps_every_link(vault):
    reply = vault.write({"a.md": TEXT}).memory.summarize("a.md:1", dry_run=True)
    summary = reply["summary"]
    assert summary.startswith("Compost needs air") and "cat" not in summary
    assert reply["tokens_after"] < reply["tokens_before"]
    assert destinations(summary) == destinations(TEXT)
    assert "[guide](https://example.org/a_(b))" in summary and "[^1]: From memory." in summary
    assert parse(summary.split("\n")).outline.find("^rain")
    assert vault.memory.revisions() == {"revisions": []}


def summary_of(vault, body):
    return vault.write({"a.md": f"# Title\n\n{body}\n"}).memory.summarize("a.md:1", dry_run=True)["summary"]


MORE = "There is a good deal more to say about that, and none of it matters much to anybody."
STEPS = "\n".join(f"{n}. Open [[Page {n}]]. Then press the button." for n in range(1, 14))
TABLE = "| Day | Job |\n|---|---|\n| Monday. Early. | Dig. Then rest for a while. |"
CODE = "```sh\n# Run this first of all. Then wait.\nmake\n```"


@pytest.mark.parametrize(
    "shape",
    [
        "Sow the beans in May.…\n\n## Later\n\nPick them when they snap.…",
        f"> Setting up takes an hour.……………… Do this:\n\n{STEPS}",
        "- [x] The roof has been mended.…\n  - The tiles came from Wales.…\n- The door is still stuck.… ^door",
        "> [!warning] Frost. Really.\n> Cover the beds at night,\n> every night.…",
        f"The rota is as it was.……\n\n{TABLE}",
        f"The build is quite simple.… Run it like so.\n\n{CODE}",
        "Ask the keeper about it.… See [[Keys. And locks]].… It is #urgent now.…",
        "We met Dr. Moss and J. Fern, e.g. Monday **at noon. Or later** there.…",
        "**Can I come by on any day of the week?**\nYes. Ring the bell twice first.…",
        "Любая грядка требует ухода весной.…",
    ],
)
def test_the_structure_and_each_lead_stay_as_they_were_written(vault, shape):
    """Each `…` stands for a sentence that a summary should leave out."""
    assert summary_of(vault, shape.replace("…", f" {MORE}")) == shape.replace("…", "")


def test_paragraphs_that_only_add_to_a_lead_go_if_shortening_each_is_not_enough(vault):
    kept = ["The shed needs a new roof.", "**Cost.** About forty pounds in all.", "Ask [[Roofer]] about it first."]
    assert summary_of(vault, "\n\n".join([kept[0], MORE, kept[1], MORE, kept[2]])) == "\n\n".join(kept)


@pytest.mark.parametrize("body", [STEPS, TABLE, CODE, "One sentence is all that there is here."])
def test_what_cannot_be_shortened_is_refused(vault, body):
    with pytest.raises(RemindError, match="no honest shorter form"):
        summary_of(vault, body)


def test_one_endless_sentence_is_cut(vault):
    reply = vault.write({"a.md": "and then more words " * 200}).memory.summarize("a.md:1")
    assert reply["tokens_after"] < reply["tokens_before"] / 2


def test_on_a_real_vault(real_vault):
    vault = real_vault("foam-docs")
    blocks = [node for node in vault.nodes() if node.tokens >= 80 and node.type in ("text", "list")]
    summarised = 0
    for node in blocks:
        try:
            reply = vault.memory.summarize(node.id, dry_run=True)
        except RemindError as error:
            assert "mostly links" in str(error)
            continue
        summarised += 1
        assert reply["tokens_after"] < node.tokens
        assert destinations(reply["summary"]) >= destinations(node.content), (node.path, node.line)
    assert summarised > 20
