"""Facts that change, through the verbs: what is current, what is history, and what is kept at all."""

import re
from datetime import datetime

import pytest

from remind_ls import NotFoundError, UsageError
from remind_ls.cli.main import run as run_command
from remind_ls.compat.remind import replies
from remind_ls.compat.remindb import replies as remindb_replies
from remind_ls.episodes.remember import remember
from remind_ls.errors import ConflictError
from remind_ls.nodes.listings import pinned
from remind_ls.verbs.session import Session
from tests.support.drift import start
from tests.support.remembered import SECRET, all_text, concepts, episodes, keep
from tests.support.repositories import commit
from tests.support.seen import as_agent
from tests.support.vault import Vault

CACHE = ("Use SQLite for the response cache", "We moved the response cache to Redis")
CACHE += ("The response cache now lives in Postgres",)
IN_CHINESE = ("响应缓存使用SQLite", "我们把响应缓存迁移到了Redis", "响应缓存现在放在Postgres")
WHERE = "where is the response cache"
PEOPLE = ("Ada", "Ben", "Chen", "Dana")


def daily(vault, *texts, **more):
    ids = []
    for text in texts:
        vault.clock.seconds += 86400
        ids.append(keep(vault, text, **more))
    return ids


def recalled(vault, query, **more):
    return [(one["id"], one.get("standing")) for one in vault.memory.recall(query, **more)["episodes"]]


def searched(vault, query, **more):
    return [(hit.get("episode_id"), hit.get("standing")) for hit in vault.memory.search(query, **more)["hits"]]


@pytest.mark.parametrize(
    ("texts", "question", "sibling"),
    [
        (CACHE, WHERE, "The response cache TTL is 300 seconds"),
        (IN_CHINESE, "响应缓存在哪里", "响应缓存的过期时间是300秒"),
    ],
)
def test_the_latest_comes_first_with_its_history_and_a_sibling_stays_apart(vault, texts, question, sibling):
    first, second, third, other = daily(vault, *texts, sibling)
    order = [(third, None), (second, "earlier"), (first, "earlier"), (other, None)]
    assert recalled(vault, question) == order
    assert searched(vault, question)[0] == (third, None)
    assert set(searched(vault, f"{question} in:episodes")) == set(order)
    assert recalled(vault, question, episode_k=1) == searched(vault, question, limit=1) == [(third, None)]
    assert [one.get("successor_id") for one in episodes(vault).values()] == [None, None, third, third]
    lines = replies.recalled(vault.memory.recall(question)).split("\n")[2:]
    day = episodes(vault)[second]["created_at"][:10]
    assert lines[1].startswith(f"    • [observation, {day}") and f"(earlier; the latest is {third})" in lines[1]


def test_asking_for_an_old_value_brings_the_current_one_unless_the_query_is_exact(vault):
    first, _, third = daily(vault, *CACHE)
    assert recalled(vault, "sqlite")[0] == searched(vault, "sqlite")[0] == (third, None)
    assert searched(vault, '"sqlite"') == [(first, "earlier")]
    (listed,) = vault.memory.inspect_entity("tool:sqlite")["episodes"]
    assert listed["successor_id"] == third


def test_remember_answers_with_the_nearest_current_episodes(vault):
    _, second, _ = daily(vault, *CACHE[:2], "Invoices round VAT per line")
    made = vault.memory.remember(CACHE[2])
    assert [(one["id"], one.get("standing")) for one in made["nearest"]] == [(second, None)]
    assert f"{CACHE[1]} [{second}]" in replies.remembered(made)
    assert vault.memory.remember("Frost came early")["nearest"] == []


def test_replaces_is_one_snapshot_that_mends_the_concept_whatever_the_wording(vault):
    (old,) = daily(vault, "Ask Dana about invoices", kind="fact")
    vault.memory.consolidate(force=True)
    before = vault.files()
    head = vault.memory.stats()["snapshots"]["head_id"]
    vault.clock.seconds += 60
    made = vault.memory.remember("Billing belongs to Priya", replaces=[old[:8], old])
    assert (made["replaced"], made["snapshot_id"], made["nearest"]) == ([old], head + 1, [])
    assert recalled(vault, "who to ask about invoices") == [(made["id"], None), (old, "replaced")]
    (concept,) = concepts(vault).values()
    assert (concept["summary"], concept["standing"]) == ("Superseded: Ask Dana about invoices", "replaced")
    vault.memory.rollback(head)
    assert vault.files() == before


def test_a_bad_replaces_keeps_nothing(vault):
    old, new = daily(vault, "Ask Dana about invoices", "Billing belongs to Priya")
    vault.memory.supersede(old, new)
    with pytest.raises(NotFoundError, match="episode 0123456789ab not found"):
        vault.memory.remember("Ask Olga", replaces=[new, "0123456789ab"])
    with pytest.raises(ConflictError, match=f"was replaced by {new}"):
        vault.memory.remember("Ask Olga", replaces=[old])
    assert "Olga" not in all_text(vault) and "standing" not in episodes(vault)[new]


def test_neither_heat_nor_a_concept_lifts_what_was_replaced(vault):
    (old,) = daily(vault, "Ask Dana about invoices", kind="fact")
    vault.memory.consolidate(force=True)
    for _ in range(5):
        vault.memory.search("invoices")
    (new,) = daily(vault, "Billing belongs to Priya, who also sends the invoices and the reminders")
    vault.memory.supersede(old, new)
    result = vault.memory.search("ask Dana about invoices")
    best, *others = result["hits"]
    assert best["episode_id"] == new and {hit["kind"] for hit in others} == {"episode", "concept"}
    assert all(hit["score"] < best["score"] and hit["successor_id"] == new for hit in others)
    assert remindb_replies.search(result, {"snippets": False}).count(f"[replaced by {new}]") == len(others)
    vault.memory.delete_episode(new)
    assert recalled(vault, "invoices") == [(old, None)]


def test_a_concept_puts_an_earlier_statement_last_and_marks_it(vault):
    daily(vault, *CACHE)
    vault.memory.consolidate()
    summaries = "\n".join(concept["summary"] for concept in vault.memory.recall(WHERE)["concepts"])
    assert summaries.split("\n") == [CACHE[2], f"Earlier: {CACHE[1]}", f"Earlier: {CACHE[0]}"]


def test_a_repeat_is_kept_once_but_an_old_value_said_again_is_current(vault):
    first, again, second, back, once_more = daily(vault, CACHE[0], CACHE[0], CACHE[1], CACHE[0], CACHE[0])
    assert first == again != back == once_more
    assert recalled(vault, WHERE) == [(back, None), (second, "earlier"), (first, "earlier")]
    repeated = vault.memory.remember(CACHE[0])
    assert (repeated["repeated"], repeated["snapshot_id"], repeated["nearest"]) == (True, None, [])
    assert replies.remembered(repeated).startswith(f"Already remembered as episode {back}")
    assert keep(vault, CACHE[0], "decision") != back and keep(vault, CACHE[0].upper()) != back


def test_a_repeat_that_replaces_a_later_episode_is_news_and_can_be_retried(vault):
    first, second = daily(vault, "Ask Dana about invoices", "Billing belongs to Priya")
    back, retried = daily(vault, *["Ask Dana about invoices"] * 2, replaces=[second])
    assert first != back == retried and episodes(vault)[second]["successor_id"] == back


def test_a_repeat_is_kept_if_its_note_has_just_lost_it(vault):
    made = vault.memory.remember("Frost came early")
    (vault.root / made["file"]).write_text("# Nothing\n")
    assert "repeated" not in remember(Session(vault.workspace, for_agent=True), "Frost came early")
    assert "Frost came early" in all_text(vault)


def test_as_of_answers_with_what_held_then(vault):
    vault.write({"a.md": "The response cache is drawn in figure one.\n"}).memory.compile()
    first, second = daily(vault, *CACHE[:2])
    then = datetime.fromtimestamp(vault.clock.seconds).date().isoformat()
    (third,) = daily(vault, CACHE[2], replaces=[second])
    vault.save({"b.md": "The response cache is drawn in figure two.\n"})
    vault.memory.consolidate()
    for time in (then, "yesterday", "2 hours ago"):
        result = vault.memory.recall(WHERE, as_of=time)
        assert recalled(vault, WHERE, as_of=time) == [(second, None), (first, "earlier")]
        assert third not in replies.recalled(result) and "Postgres" not in replies.recalled(result)
    assert searched(vault, f"{WHERE} in:episodes", as_of=then) == [(second, None), (first, "earlier")]
    assert [hit["file"] for hit in vault.memory.search("figure", as_of=then)["hits"]] == ["a.md"]
    assert vault.memory.recall(entity="tool:postgres", as_of=then)["entities"] == []
    with pytest.raises(UsageError, match="as_of must be a date or a time such as"):
        vault.memory.recall(WHERE, as_of="the other day")


def test_when_nothing_bears_on_a_question_it_says_so(vault):
    daily(vault, "The default branch is main", "Log files rotate daily", "The isolation level is serializable")
    vault.memory.consolidate()
    text = replies.recalled(vault.memory.recall("default log level"))
    assert text.startswith("(No relevant memories found)\n\nnote: nothing bears on this")
    assert "nothing seems to bear" in vault.memory.search("default log level")["note"]
    (answer,) = daily(vault, "The default log level is info")
    assert recalled(vault, "default log level") == [(answer, None)]
    assert "note" not in vault.memory.search("default log level")


def test_an_agent_learns_nothing_from_a_private_successor_or_a_guessed_secret(vault):
    (old,) = daily(vault, CACHE[0])
    vault.write({"diary.md": f"---\nprivate: true\n---\n{CACHE[2]}\n"})
    (hidden,) = daily(vault, CACHE[2])
    assert episodes(vault)[old]["successor_id"] == hidden
    assert [
        (one["id"], one.get("standing")) for one in as_agent(vault.workspace, "recall", query=WHERE)["episodes"]
    ] == [(old, None)]
    guess = as_agent(vault.workspace, "remember", content=CACHE[2])
    assert "repeated" not in guess and [one["id"] for one in guess["nearest"]] == [old]
    daily(vault, f"The deploy token is {SECRET}")
    guess = as_agent(vault.workspace, "remember", content=f"The deploy token is {SECRET}")
    assert "repeated" not in guess and SECRET not in str(guess)


def test_the_shell_takes_replaces_and_as_of(vault, capsys):
    def run(*words):
        assert run_command([*words, "--root", str(vault.root)]) == 0
        return capsys.readouterr().out

    old = run("remember", "Ask Dana about invoices").split()[3]
    assert f"Replaces: {old}" in run("remember", "Billing belongs to Priya", "--replaces", old)
    for command in (["recall", "invoices"], ["search", "invoices"], ["inspect", "-e"]):
        text = run(*command)
        assert text.index("Priya") < text.index("Dana") and "(replaced by " in text
    assert "No relevant" in run("recall", "invoices", "--as-of", "2 hours ago")
    assert "no results" in run("search", "invoices", "--as-of", "2020-03-01")


def test_an_episode_says_who_said_it_and_where_and_is_confirmed_on_another_branch(vault):
    start(vault).git("switch", "-c", "trial")
    vault.git("commit", "--allow-empty", "-m", "try")
    (tried,) = daily(vault, CACHE[0])
    vault.git("switch", "main")
    for text in (
        replies.recalled(vault.memory.recall(WHERE)),
        replies.episodes(vault.memory.list_episodes()),
        remindb_replies.search(vault.memory.search(WHERE), {"snippets": False}),
    ):
        assert re.search(r"by \w[^,]*, on trial", text) and "from the unmerged branch trial" in text
    assert daily(vault, CACHE[0]) == [tried] and "caveats" not in episodes(vault)[tried]


def test_saying_a_marked_episode_again_confirms_it(vault):
    start(vault)
    text = "The limit in src/limits.py is five"
    other, episode = daily(vault, "Ask Dana about invoices", text)
    vault.write({"src/limits.py": "LIMIT = 2 + 3\n"})
    assert episodes(vault)[episode]["caveats"] == ["src/limits.py has changed since"]
    again = as_agent(vault.workspace, "remember", content=text, replaces=[other])
    assert (again["id"], again["repeated"], again["replaced"]) == (episode, True, [other]) and "caveats" not in again
    assert vault.memory.remember(text)["snapshot_id"] is None


def test_a_change_leads_though_the_old_statement_has_the_questions_verb(vault):
    *_, new = daily(vault, "Backups are taken weekly", "We scheduled backups for every six hours")
    assert recalled(vault, "when are backups taken")[0][0] == searched(vault, "when are backups taken")[0][0] == new


def test_trees_links_and_pins_show_what_is_outdated(vault):
    first, second, third = daily(vault, *CACHE)
    vault.memory.supersede(first, second)
    vault.memory.pin(first)
    vault.memory.relate(third, target_id=second)
    tree = remindb_replies.tree(vault.memory.tree(), {})
    assert re.search(f"SQLite.*replaced by {second}", tree) and re.search(f"Redis.*the latest is {third}", tree)
    assert [node["successor_id"] for node in vault.memory.related(third)["nodes"]] == [third]
    assert [node["standing"] for node in pinned(vault.memory._session)["nodes"]] == ["replaced"]


def test_recall_finds_an_episode_by_the_new_name_of_its_file(vault):
    start(vault)
    episode = keep(vault, "Raise it only with the database's pool", None, "file:src/limits.py")
    vault.git("mv", "src/limits.py", "src/quota.py")
    commit(vault)
    assert recalled(vault, "what about src/quota.py?") == [(episode, None)]
    (about,) = vault.memory.recall(entity="file:src/quota.py")["entities"]
    assert about["episodes"][0]["caveats"] == ["src/limits.py is now src/quota.py"]


def test_two_peoples_successors_are_both_current_until_one_is_chosen(vault):
    start(vault)
    (old,) = daily(vault, CACHE[0])
    vault.memory.share()
    commit(vault)
    vault.git("clone", ".", "../bob")
    bob = Vault(vault.root.with_name("bob"))
    ours, theirs = daily(vault, CACHE[1], replaces=[old]) + daily(bob, CACHE[2], replaces=[old])
    for clone in (vault, bob):
        commit(clone)
    bob.close()
    vault.git("pull", "--no-rebase", "--no-edit", str(bob.root), "main")
    *rivals, replaced = vault.memory.recall(WHERE)["episodes"]
    assert {(one["id"], one.get("standing")) for one in rivals} == {(ours, None), (theirs, None)}
    assert all(one["caveats"][0].startswith("disagreement") for one in (*rivals, replaced))
    vault.memory.supersede(old, replaced["successor_id"])
    assert not any("caveats" in one for one in vault.memory.recall(WHERE)["episodes"])


def test_an_update_that_names_only_the_old_value_leads_and_marks_nothing(vault):
    old, other, second, third = daily(
        vault,
        "Recipe search is backed by Algolia",
        "Recipe search ignores accents",
        "Algolia got too expensive, so we run Meilisearch",
        "Swapped Meilisearch for Typesense",
    )
    order = [(third, None), (second, None), (old, None), (other, None)]
    assert recalled(vault, "what powers recipe search") == searched(vault, "what powers recipe search")[:4] == order
    assert {key for key, _ in searched(vault, '"recipe search"')} == {old, other}
    assert {key for key, _ in recalled(vault, '"recipe search"')} == {old, other}
    assert recalled(vault, "recipe NOT accents") == [(old, None)]
    assert recalled(vault, "what powers recipe search", as_of="2 hours ago")[0] == (second, None)


def test_an_update_is_followed_in_another_language(vault):
    _, new = daily(vault, "O gateway de pagamento é o PagSeguro", "Trocamos o PagSeguro pela Stripe")
    assert recalled(vault, "qual é o gateway de pagamento")[0] == (new, None)


def test_a_name_that_many_episodes_have_leads_nowhere(vault):
    fact, *_ = daily(vault, "Sessions are kept in Redis", *(f"{who} looked into Redis with Olga" for who in PEOPLE))
    assert recalled(vault, "where are sessions kept") == [(fact, None)]


def test_an_agent_is_not_led_to_a_private_update(vault):
    update = "Algolia got too expensive, so we run Meilisearch"
    vault.write({"diary.md": f"---\nprivate: true\n---\n{update}\n"})
    old, hidden = daily(vault, "Recipe search is backed by Algolia", update)
    assert recalled(vault, "what powers recipe search")[0] == (hidden, None)
    assert [
        one["id"] for one in as_agent(vault.workspace, "recall", query="what powers recipe search")["episodes"]
    ] == [old]
    assert "Meilisearch" not in str(as_agent(vault.workspace, "search", query="what powers recipe search"))


def test_a_related_word_finds_a_statement_and_one_common_word_joins_none(vault):
    allergy, *_ = daily(
        vault,
        "User has a penicillin allergy",
        "User grew up in Nairobi",
        "User plays the cello",
        "User owns a Brompton",
        "User joined Monzo",
    )
    assert recalled(vault, "what is the user allergic to")[0] == (allergy, None)
    assert not any("standing" in one for one in episodes(vault).values())
