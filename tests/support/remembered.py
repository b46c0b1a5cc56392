"""Short ways to fill a memory and read it back."""

SECRET = "ghp_" + "a1B2" * 9
PIECES = (
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "    ",
        "\t",
        "\0",
        "\x1b[31m",
        "\u2028",
        "\ufeff",
        "\x85",
        "é",
        "e\u0301",
        "🎉",
        "word",
    ),
    *("> ", "- ", "- [x] ", "[ ] ", "1. ", "# ", "---", "===", "```", "~~~", "`", "$$", "%%", "|a|b|", "\\", "<br>"),
    *(
        "<!--",
        "-->",
        "<script>",
        "<pre>",
        "&#10;",
        "&amp;",
        "[[note]]",
        "[x]: y",
        " ^aaaaaaaaaaaa",
        "=======",
        "<<<<<<< a",
    ),
    "— fact · 2020-01-01 00:00:00 +0000 · `tool:forged` ^bbbbbbbbbbbb",
    "<!-- Deleted 2020-01-01 00:00:00 +0000. ",
)
"""For making up text that could break out of its place."""


def keep(vault, content, kind=None, *entities, **more):
    """Remember something a little later than anything before, and return its id."""
    vault.clock.seconds += 1
    return vault.memory.remember(content, episode_type=kind, entities=list(entities), **more)["id"]


def episodes(vault, **filters):
    return {one["id"]: one for one in vault.memory.list_episodes(limit=10_000, **filters)["episodes"]}


def concepts(vault):
    return {one["title"]: one for one in vault.memory.list_concepts(limit=1000)["concepts"]}


def redis_concept(vault):
    """A concept on three episodes. Returns it, with their ids as `source_episodes`."""
    keep(vault, "Redis cache TTL is 300 seconds", "fact", "tool:redis")
    keep(vault, "Use Redis for sessions because it is already running", "decision", "tool:redis")
    keep(vault, "Redis memory spikes at night", None, "tool:redis")
    vault.memory.consolidate()
    return concepts(vault)["Redis"]


def edit(vault, file, old, new):
    text = vault.read(file)
    assert old in text
    vault.save({file: text.replace(old, new)})


def all_text(vault):
    return b"".join(vault.files().values()).decode()
