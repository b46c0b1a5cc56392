"""What a query finds, and in which order."""

import random
import unicodedata
from contextlib import suppress
from functools import partial

import pytest

from remind_ls import RemindError
from remind_ls.search import node_index
from remind_ls.search.search import search
from remind_ls.verbs.session import Session
from remind_ls.workspace.database.erasure import erase_everywhere
from tests.support.vault import LONG_TEXT, Vault

FILLER = {f"filler{number}.md": f"Unrelated line {number}.\n" for number in range(20)}


def texts(vault, query, **options):
    return [hit["snippet"] for hit in vault.memory.search(query, peek=True, **options)["hits"]]


def files(vault, query):
    return [hit["file"] for hit in vault.memory.search(query, peek=True)["hits"]]


def apart(*blocks):
    return {f"{number}.md": f"{block}\n" for number, block in enumerate(blocks)}


def test_words_are_found_in_their_other_forms_and_in_any_script(vault):
    queries = {
        "She bought three bicycles.": ["buying a bicycle", "What did she buy?"],
        "Set max_retry_count high.": ["retry", "max_retry_count", "maxRetryCount"],
        "Call getUserProfile first.": ["profile", "getuserprofile", "user_profile"],
        "Un crème à Zürich.": ["creme", "ZURICH", unicodedata.normalize("NFD", "crème")],
        "我喜欢北京烤鸭。": ["北京", "烤鸭", "鸭", "北京的烤鸭好吃吗？", '"北京烤鸭"'],
        "明日は東京でラーメンを食べます。": ["東京", "ラーメン", "ﾗｰﾒﾝ"],
        "나는 서울에서 김치를 먹었다.": ["서울", "김치"],
        "ฉันชอบกินข้าวผัด": ["ข้าว", "ผัด"],
        "Мы читали книги.": ["книга"],
        "Sow 🌱 peas 👍🏽 📅2026": ["🌱", "👍", "📅", '"sow peas"', "🌱 AND peas", "what is 🌱?"],
        "To be or not to be.": ["to be or not to be"],
    }
    vault.write(apart(*queries, "京都の北にある。"))
    for text, asked in queries.items():
        assert {query: texts(vault, query)[:1] for query in asked} == dict.fromkeys(asked, [text])  # noqa: RUF024
    assert texts(vault, "北京") == ["我喜欢北京烤鸭。"]


def test_a_question_is_answered_by_text_and_a_subject_by_its_heading(vault):
    answer = "We flush the boiler in the autumn, before the first cold week, and bleed each radiator after that."
    vault.write({"boiler.md": f"# Boiler\n\nIn the attic.\n\n## Flushing\n\n{answer}\n"} | apart("Tea.", "Jam."))
    assert texts(vault, "when do we flush the boiler?")[:2] == [answer, "## Flushing"]
    assert texts(vault, "flushing")[0] == "## Flushing"


def test_another_language_needs_only_its_setting(vault):
    vault.write(apart("Die Häuser am See."))
    assert texts(vault, '"Haus"') == []
    assert texts(vault.configure(search={"language": "german"}), '"Haus"') == ["Die Häuser am See."]


def test_operators(vault):
    vault.write(apart("red apple pie", "red cherry", "green apple", "apple one two three four red"))
    expected = {
        "red AND apple": "03",
        "cherry OR green": "12",
        "apple NOT red": "2",
        "apple AND NOT red": "2",
        "(cherry OR pie) AND red": "01",
        '"red apples"': "0",
        '"red apple" OR green': "02",
        "NEAR(red apple, 2)": "0",
        "NEAR(red apple)": "03",
        "che* OR gre*": "12",
        '"red app"*': "0",
        "“red apple”": "0",
        "cherry and green": "12",
    }
    assert {query: "".join(sorted(file[0] for file in files(vault, query))) for query in expected} == expected


def test_the_reply_says_when_an_operator_was_not_honoured(vault):
    vault.write(apart("red apple #fruit", "green pea"))
    for query in ("NOT apple", "apple AND (red", "pea OR tag:fruit", "tag:fruit OR path:1.md", "is:hot OR is:cold"):
        assert "note" in vault.memory.search(query), query
    for query in ("red NOT pea", "red and not pea", "apple AND tag:fruit", "tag:fruit OR tag:veg", '"NOT apple"'):
        assert "note" not in vault.memory.search(query), query


def test_the_last_word_may_be_unfinished_but_a_whole_word_comes_first(vault):
    vault.write(apart("The planet turns.", "A long and rambling plan for the year.", "Tomatoes."))
    assert files(vault, "plan") == ["1.md", "0.md"]
    assert files(vault, "plan ") == ["1.md"]
    assert files(vault, "tom") == ["2.md"]
    assert files(vault, "tom planet") == ["0.md"]


def test_spelling_is_corrected_only_when_nothing_matches_and_the_reply_says_so(vault):
    vault.write(apart("Kubernetes cluster.", "Quince jam.", "Invoice 20481.") | {"Zanzibar.md": "Spices.\n"})
    for typed, meant in {
        "kuberntes": "kubernetes",
        "qiunce": "quince",
        "wuince": "quince",
        "zanzibr": "zanzibar",
    }.items():
        reply = vault.memory.search(typed)
        assert len(reply["hits"]) == 1 and reply["note"].endswith(f": {meant}")
    assert texts(vault, "20482") == texts(vault, '"qiunce"') == texts(vault, "quibble") == []
    assert "note" not in vault.memory.search("quince jam")


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("b.md", "# Tomatoes\n\nOne.\n\nTwo.\n\n## Care\n\nThree.\n\n"),
        ("b.md", "Now for the tomatoes.\n\n"),
        ("tomatoes.md", ""),
        ("tomatoes/b.md", ""),
        ("b.md", "---\naliases: [Tomatoes]\n---\n\nOne.\n\nTwo.\n\n"),
        ("b.md", "---\ntags: [tomatoes]\n---\n\nOne.\n\nTwo.\n\n"),
    ],
)
def test_what_surrounds_a_block_counts(vault, name, before):
    vault.write(FILLER | {"a.md": "We water daily.\n", name: f"{before}We water weekly.\n"})
    found = texts(vault, "water tomato")
    assert found.index("We water weekly.") < found.index("We water daily.")


def test_a_block_that_holds_the_words_outranks_its_neighbours_however_hot_they_are(vault):
    holder = f"{LONG_TEXT} Which database shall we take?"
    vault.write(FILLER | {"a.md": f"Morning.\n\nWell.\n\n{holder}\n\nPostgres, then.\n"})
    vault.memory.pin(vault.id("Postgres"), temperature=1)
    vault.memory.pin(vault.id("database"), temperature=0)
    first, *others = texts(vault, "Which database did we take?")
    assert "Which database" in first and others == ["Postgres, then.", "Well."]
    assert len(texts(vault, "database take")) == 1


def test_a_note_is_found_by_its_name_and_follows_a_rename(vault):
    vault.write(
        FILLER | {"Cold frame.md": "Glass on bricks.\n", "b.md": "A frame, and a cold day.\n", "frame.png": b"x"}
    )
    assert files(vault, "cold frame") == ["Cold frame.md", "b.md"]
    vault.memory.mv("Cold frame.md", "Greenhouse.md")
    assert (files(vault, "cold frame"), files(vault, "greenhouse")) == (["b.md"], ["Greenhouse.md"])


def test_words_in_a_row_come_first(vault):
    vault.write(FILLER | apart("My frame is cold.", "My cold frame is."))
    assert files(vault, "cold frame") == ["1.md", "0.md"]


def test_filters(vault):
    vault.write(
        {
            "Work Log/a.md": "---\ntags: [Job/urgent]\n---\n\nKale one.\n",
            "home/b.md": "# Kale two\n\n- kale three #food\n",
            "home/c.md": "```\nkale four\n```\n",
        }
    )
    vault.memory.pin(vault.id("one"), temperature=0.3)
    vault.memory.pin(vault.id("four"), temperature=0.01)
    vault.memory.unpin(vault.id("four"))
    expected = {
        "kale path:home": "two three four",
        'kale path:"work log/"': "one",
        "kale path:home/*.md -path:c.md": "two three",
        "kale path:a.md path:c.md": "one four",
        "kale path:/b.md": "",
        "kale tag:job": "one",
        "kale tag:#JOB/urgent": "one",
        "kale tag:jo": "",
        "kale -tag:food": "one four",
        "kale type:code type:heading": "two four",
        "kale -type:text tag:food": "two three",
        "kale is:pinned": "one",
        "kale is:cold": "four",
        "kale is:hot": "two three",
        "kale -is:hot -is:pinned": "four",
        "one OR two path:home": "two",
        "kale NOT tag:food": "one four",
        "kale AND NOT (tag:food OR tag:job)": "four",
        "kale NOT (tag:food OR type:code)": "one",
        "kale NOT -tag:food": "two three",
        "kale tag:food OR tag:job": "one two three",
        "kale tag:food tag:job": "",
        "(path:a.md OR path:c.md) AND kale": "one four",
        "(Path:home AND type:list) kale": "three",
        "(type:list AND kale)": "three",
        "path:home AND type:code": "four",
        "path:home NOT three": "two four",
        "path:home AND NOT (two OR three)": "four",
        "path:home NOT two NOT four": "three",
        "path:“work log/” kale": "one",
        '"kale path:home"': "",
        "four(type:list)": "four",
        "is:pinned": "one",
        "tag:food": "three",
        "path:home": "two three four",
        "type:code": "four",
    }
    numbers = ("one", "two", "three", "four")
    found = {query: " ".join(texts(vault, query)) for query in expected}
    assert {query: " ".join(one for one in numbers if one in text) for query, text in found.items()} == expected


def test_very_common_words_still_decide_and_are_found_under_a_filter(vault, monkeypatch):
    monkeypatch.setattr(node_index, "_COMMON", 20)
    notes = {"a.md": "Plain soil.\n\n" * 400, "b.md": "Quince soup.\n", "c.md": "Quince soil.\n"}
    notes["f.md"] = "Plain water.\n\n" * 400
    vault.write(notes | {"d.md": "Much water for that soil.\n", "e.md": f"{LONG_TEXT} Soil.\n"})
    assert files(vault, "soil quince")[:3] == ["c.md", "b.md", "a.md"]
    assert files(vault, "soil water")[0] == "d.md"
    assert files(vault, "soil path:e.md") == ["e.md"]
    assert len(texts(vault, "soil", limit=1000)) == 403


def test_revised_text_lends_nothing_to_its_neighbours(vault):
    vault.write({"a.md": "Quince here.\n\nMedlar there.\n\nDamson too.\n"})
    vault.memory.forget(vault.id("Quince"))
    vault.memory.write("Plum there.", anchor=vault.id("Medlar"))
    assert texts(vault, "Where is the quince or medlar?") == []
    assert texts(vault, "Where is the plum?") == ["Plum there.", "Damson too."]


def test_an_index_that_followed_edits_ranks_like_one_written_anew(vault):
    chance, words = random.Random(3), ["kale", "leek", "北京", "snakeCase", "é", "# Bean", "#tag", "\n\n", "\n\n"]
    for _ in range(25):
        name = f"{chance.choice(['kale', 'leek', 'bean'])}.md"
        vault.save({name: " ".join(chance.choices(words, k=chance.randint(0, 25)))})
        if chance.random() < 0.3:
            (vault.root / name).unlink()

    def state():
        replies = [vault.memory.search(query, peek=True) for query in ("kale 北京", "bean case?", "leek")]
        store = vault.workspace.store
        return replies, store.words.totals(), store.words.beginning_with(""), store.titles.beginning_with("")

    before = state()
    erase_everywhere(vault.workspace, lambda _: None)
    assert state() == before and all(reply["hits"] for reply in before[0])


def test_any_query_gets_an_answer(vault):
    vault.write(apart("red apple", "北京 C++"))
    pieces = [
        *"\"()*,:-?\\\0'^ ",
        " ",
        " ",
        "red",
        "app",
        "北",
        "AND",
        " OR ",
        " NOT ",
        "NEAR(",
        "path:",
        "tag:",
        "is:",
        "9",
        "😀",
    ]
    chance, session = random.Random(2), vault.memory._session
    vault.memory.compile()
    for _ in range(800):
        query = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        assert all(0 < hit["score"] <= 1 for hit in search(session, query, peek=True)["hits"]), query


def test_no_query_tells_an_agent_one_secret_from_another(tmp_path):
    """Two workspaces differ only in a secret and a private note. Hits, scores and notes must not differ."""
    queries = ["zq7w*", "zq7wzq", "shared zq7w*", "shared NOT zq7w*", "shared OR zq*", "NEAR(shared zq7w*)", "zq7wa"]
    queries += ["where is the shared zq7w", "walnut", "walnuy", "shared walnut", "walnu", "tag:walnut", "path:walnut"]
    queries += ["shared -tag:walnut", '"KEY walnut"', "what is near walnut?", "type:text"]
    replies = []
    for token, word in (("zq7w", "walnut"), ("mk3p", "cherry")):
        secret = f"ghp_{token * 9}"
        vault = Vault(tmp_path / word)
        vault.save(
            {
                "a.md": f"# Title {secret}\n\nShared {secret} words.\n\nNext to it.\n\nA_KEY={word}\n",
                "b.md": "Shared too.\n\nGuesses: zq7wa and zq7wb.\n",
                f"{word}.md": f"---\nprivate: true\n---\n\nShared #{word} {word}.\n",
            }
        )
        assert texts(vault, word)
        answers = {query: search(Session(vault.workspace, for_agent=True), query, peek=True) for query in queries}
        for hit in (hit for answer in answers.values() for hit in answer["hits"]):
            del hit["id"], hit["parent_id"]
        replies.append(answers)
        vault.close()
    assert replies[0] == replies[1]
    assert len(replies[0]["shared NOT zq7w*"]["hits"]) == 2


def test_a_secret_that_is_added_later_is_screened_too(vault):
    vault.save({"a.md": "The key of the shed is walnut.\n"})
    ask = lambda: search(Session(vault.workspace, for_agent=True), "walnut", peek=True)["hits"]  # noqa: E731
    assert ask()
    vault.save({"a.md": "The key of the shed is A_KEY=walnut\n"})
    assert not ask()


def test_a_query_that_is_a_notes_name_finds_its_start_first(vault):
    vault.write(FILLER | {"Callouts.md": "Boxes for asides.\n\nOne.\n\nTwo.\n\nCallout icons: set callout-icon.\n"})
    assert texts(vault, "callouts")[0] == "Boxes for asides."
    assert texts(vault, "callout icons")[0].startswith("Callout icons")


def test_a_word_that_one_root_has_is_not_corrected_in_another(vault, tmp_path):
    vault.save({"a.md": "Quince.\n"})
    (other := Vault(tmp_path / "other")).save({"b.md": "Quinte.\n"})
    reply = search(Session(other.workspace, peers=[Session(vault.workspace)]), "quince")
    other.close()
    assert [hit["file"] for hit in reply["hits"]] == ["a.md"] and "note" not in reply


def test_no_mix_of_revisions_lets_a_hidden_node_through(vault):
    chance = random.Random(4)
    sections = (f"{'#' * (1 + n % 3)} Kale {n}\n\nLeek kale {n}. {LONG_TEXT}\n\nBean {n}.\n\n" for n in range(9))
    memory = vault.write({"kale.md": "".join(sections), "other.md": "Kale, leek and bean.\n"}).memory
    revisions = [
        partial(memory.summarize, summary="Kale."),
        lambda node_id: memory.write("Bean.", anchor=node_id),
        *(partial(memory.forget, mode=mode) for mode in ("cascade", "reparent")),
        memory.discard,
    ]
    roles = set()
    for _ in range(20):
        with suppress(RemindError):
            chance.choice(revisions)(chance.choice(vault.nodes()[:-1]).id)
        nodes = {node.id: node.role for node in vault.nodes()}
        roles |= set(nodes.values())
        replies = [memory.search(query, limit=99) for query in ("what kale or bean?", "kale", "path:kale")]
        replies.append(memory.similar("other.md:1"))
        assert {nodes[hit["id"]] for reply in replies for hit in reply["hits"]} <= {None, "revised"}
    assert roles == {None, "revised", "covered", "forgotten"}
