import pytest

from remind_ls import NotFoundError
from remind_ls.search.similar import similar
from remind_ls.verbs.session import Session

NOTES = {f"filler{number}.md": f"Unrelated line {number}.\n" for number in range(10)} | {
    "today.md": "# Today\n\nThe tomatoes have blight again.\n\nBlight spray, see [[sprays]].\n\nNothing else.\n",
    "sprays.md": "Copper stops blight on tomatoes.\n",
    "garden/diseases.md": "# Plant diseases\n\nBlight kills tomatoes.\n\nMore on blight.\n",
    "soup.md": "A soup of tomatoes.\n",
    "hidden.md": "---\nprivate: true\n---\n\nMy tomatoes had blight.\n",
}


def test_each_related_note_that_is_not_linked_yet_comes_once_with_a_link_that_works(vault):
    hits = vault.write(NOTES).memory.similar("today.md:3")["hits"]
    assert sorted(hit["file"] for hit in hits[:2]) == ["garden/diseases.md", "hidden.md"]
    assert {hit["file"] for hit in hits[2:]} <= {"soup.md"}
    (hit,) = (hit for hit in hits if hit["file"] == "garden/diseases.md")
    assert (hit["title"], hit["link"], hit["line"]) == ("Plant diseases", "[[diseases]]", 3)
    assert [hit["snippet"][start:end] for start, end in hit["marks"]] == ["Blight", "tomatoes"]
    assert {node.heat for node in vault.nodes()} == {0.5}

    vault.write({"today.md": NOTES["today.md"] + f"\n{hit['link']}\n"})
    assert hit["file"] not in [one["file"] for one in vault.memory.similar("today.md:3")["hits"]]


def test_a_heading_stands_for_its_section_and_a_block_like_no_other_gets_nothing(vault):
    memory = vault.write(NOTES).memory
    assert "garden/diseases.md" in [hit["file"] for hit in memory.similar("today.md:1")["hits"]]
    assert memory.similar("today.md:7") == {"hits": [], "omitted": 0}
    assert len(memory.similar("today.md:3", limit=1)["hits"]) == 1
    assert memory.similar("today.md:3", budget=20)["omitted"] >= 2


def test_an_agent_is_offered_no_private_note(vault):
    vault.save(NOTES)
    session = Session(vault.workspace, for_agent=True)
    assert "hidden" not in str(reply := similar(session, "today.md:3")) and reply["hits"]
    with pytest.raises(NotFoundError):
        similar(session, "hidden.md:5")


def test_an_editor_gets_suggestions_for_unsaved_text(vault, editor):
    vault.write(NOTES)
    client = editor()
    client.open("today.md")
    client.replace("today.md", "Nothing else.", "Cooking a soup.")
    (hit,) = client.command("similar", anchor="today.md:7")["hits"]
    assert (hit["uri"], hit["link"]) == (client.uri("soup.md"), "[[soup]]")
