"""`search` with `explain`."""

from remind_ls.search.search import search
from remind_ls.verbs.session import Session
from tests.support.personal import KEY

NOTES = {
    "Tomatoes.md": "# Care\n\nWater daily.\n\nFeed weekly.\n",
    "b.md": "Water the lawn.\n\nWhy?\n\nNot the tomatoes.\n",
}


def test_the_steps_lead_to_each_score_and_change_nothing(vault):
    memory = vault.write(NOTES).memory
    memory.record_message("user", "I water the tomatoes")
    memory.remember("We water tomatoes at dawn.")
    for query in ("how do we water tomatoes?", "water in:all", "tomatoes", '"water daily"', "type:text", "in:messages"):
        hits = memory.search(query, peek=True, explain=True)["hits"]
        assert hits and [hit.pop("explanation")[-1]["score"] for hit in hits] == [hit["score"] for hit in hits], query
        assert hits == memory.search(query, peek=True)["hits"]


def test_the_shell_says_where_each_word_was_found(vault):
    shown = vault.write(NOTES).shell("search", "care water tomatoes", "--explain").stdout
    steps = shown.partition("Water daily.\n")[2].partition(".md:")[0].splitlines()
    where = {step.split('"')[1]: step.partition(") ")[2] for step in steps if '"' in step}
    assert where == {
        "care": "in a neighbour, in a heading above, in its path or title",
        "water": "in its text",
        "tomatoes": "in its path or title",
    }
    assert any("its temperature" in step for step in steps)


def test_the_steps_tell_an_agent_nothing_of_a_secret_or_a_private_note(vault):
    private = "---\nprivate: true\n---\n\nWater the walnut.\n"
    vault.save({"a.md": f"# {KEY}\n\nWater daily.\n\nA_KEY=walnut\n", "b.md": private})
    hits = search(Session(vault.workspace, for_agent=True), f"water walnut {KEY}", explain=True)["hits"]
    assert [step["reason"].split('"')[1] for hit in hits for step in hit["explanation"] if '"' in step["reason"]] == [
        "water"
    ]
