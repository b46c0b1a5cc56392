import json

import pytest
import tiktoken

FILLER = {f"filler{number}.md": f"Unrelated line {number}.\n" for number in range(20)}


def labels(vault, query, **options):
    return [hit["label"] for hit in vault.memory.search(query, **options)["hits"]]


def tokens(reply):
    return len(tiktoken.get_encoding("cl100k_base").encode(json.dumps(reply, ensure_ascii=False)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *[("C++", ["I like C++"]), ("don't", ["We don't"]), ("foo-bar", ["A foo-bar"]), ("NOT", ["It is not so"])],
        *[
            ("", []),
            ("  ", []),
            ("*", []),
            ('"', []),
            ("(", []),
            ("???", []),
            ("\0", []),
            ("\ud83d", []),
            ("AND OR", []),
        ],
        *[('"bar foo"', []), ('"foo bar', ["A foo-bar"]), ("foo AND like", []), ("fo*", ["A foo-bar"])],
        *[("like OR foo NOT bar", ["I like C++"]), ("text: liking!", ["I like C++"]), ("like()", ["I like C++"])],
        *[("cafe", ["Café"]), ("'; DROP TABLE nodes; --", []), ("(" * 500 + "zzz", [])],
    ],
)
def test_any_text_is_a_legal_query(vault, query, expected):
    vault.write({"a.md": "I like C++\n\nWe don't\n\nA foo-bar\n\nIt is not so\n\nCafé\n"})
    assert labels(vault, query) == expected


def test_heat_decides_a_tie_but_does_not_beat_a_better_match(vault):
    vault.write(FILLER | {"a.md": "Tomato bed one.\n\nTomato bed two.\n\nTomato blight spray.\n"})
    vault.memory.pin(vault.id("two"), temperature=1)
    vault.memory.pin(vault.id("blight"), temperature=0)
    assert labels(vault, "tomato blight") == ["Tomato blight spray.", "Tomato bed two.", "Tomato bed one."]


def test_recency_stops_at_its_floor(vault):
    memory = vault.write({"a.md": "Tomato.\n"}).memory
    memory.search("tomato")
    vault.clock.seconds += 72 * 3600
    score = lambda: memory.search("tomato", peek=True)["hits"][0]["score"]  # noqa: E731
    assert score() == pytest.approx((0.3 + 0.7 * 0.65) * 0.5, abs=1e-4)
    vault.configure(search={"recency_floor": 0})
    assert score() == pytest.approx((0.3 + 0.7 * 0.65) * 0.25, abs=1e-4)


def test_a_snippet_shows_the_match(vault):
    vault.write({"a.md": "Padding words. " * 40 + "The quince\nripens late. " + "More padding. " * 40})
    (hit,) = vault.memory.search("ripening quinces")["hits"]
    assert "The quince ripens late." in hit["snippet"] and len(hit["snippet"]) < 170


@pytest.mark.parametrize("budget", [30, 200, 700])
@pytest.mark.parametrize("verb", ["search", "fetch", "fetch_batch", "related", "tree"])
def test_a_budget_bounds_the_whole_reply_which_says_what_it_left_out(vault, verb, budget):
    vault.write({"hub.md": "# Hub\n\n" + "".join(f"Tomato number {n} of [[hub]].\n\n" for n in range(18))})
    ids = [node.id for node in vault.nodes()]
    arguments = {"search": ["tomato"], "fetch_batch": [ids], "tree": []}.get(verb, [ids[0]])
    reply = getattr(vault.memory, verb)(*arguments, budget=budget)
    listed = json.dumps(reply).count('"token_count"')
    assert listed + reply["omitted"] == (18 if verb in ("search", "related") else 19)
    assert reply["omitted"] and (listed or budget < 700)
    assert tokens(reply) <= budget or (verb, listed) == ("fetch", 1)
    assert sum(node.heat > 0.5 for node in vault.nodes()) == (0 if verb == "tree" else listed)


def test_limit_and_the_budget_setting(vault):
    vault.write({"a.md": "Tomato.\n\n" * 30})
    assert [len(labels(vault, "tomato", limit=limit)) for limit in (3, 0, 10**9)] == [3, 20, 30]
    assert len(labels(vault.configure(budgets={"search": 150}), "tomato")) == 1
