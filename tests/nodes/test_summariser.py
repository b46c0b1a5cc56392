from remind_ls import RemindError
from remind_ls.syntax.markdown.parser import parse

TEXT = """## Compost

Compost needs air, water and a mix of green and brown waste. The neighbour's cat was here on Tuesday.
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
    assert summarised > len(blocks) * 0.7 > 20
