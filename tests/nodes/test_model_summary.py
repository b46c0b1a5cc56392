import pytest

from remind_ls import ConflictError, Memory
from tests.support.chat import Failure
from tests.support.vault import LONG_TEXT

SECRET = "AKIA" + "Q" * 16
TEXT = f"{LONG_TEXT} See [[beds]] and [[frames]]. The key is {SECRET}. ^plan"


@pytest.fixture
def node(vault):
    return vault.write({"plan.md": f"# Plan\n\n{TEXT}\n", "beds.md": "", "frames.md": ""}).id("Step 0")


def test_the_model_writes_it_and_code_keeps_the_links(vault, node, stand_in):
    stand_in.choose().answer({"summary": "Trays move to\nthe [[frames]]."})
    result = vault.memory.summarize(node, apply=True)
    assert result["written_by"] == "openai:gpt-6.1-terra"
    assert vault.read("plan.md") == "# Plan\n\nTrays move to the [[frames]]. See also: [[beds]] ^plan\n"
    assert "The key is «redacted:aws_access_key»" in stand_in.requests[0].text


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ({"summary": "The key is «redacted:aws_access_key»."}, "redaction marker"),
        ({"summary": "Trays move, as [[the almanac]] says."}, "a link that the text does not"),
        ({"summary": "Trays move. ![](https://example.invalid/a.png)"}, "a link that the text does not"),
        ({"summary": "# Trays"}, "plain paragraph"),
        ({"summary": "Trays move <!-- and"}, "plain paragraph"),
        ({"summary": "1 2 3 4 5 6 7 8 9 " * 30}, "no shorter"),
        (Failure(500, "out of memory"), "out of memory"),
    ],
)
def test_the_built_in_summariser_stands_in_and_says_why(vault, node, stand_in, step, reason):
    built_in = vault.memory.summarize(node, dry_run=True)
    assert "warning" not in built_in
    stand_in.choose().answer(step)
    result = vault.memory.summarize(node)
    assert (result["summary"], result["written_by"]) == (built_in["summary"], "built-in")
    assert reason in result["warning"]


def test_a_private_note_or_a_given_summary_asks_no_model(vault, node, stand_in):
    stand_in.choose()
    vault.write({"diary.md": f"---\nprivate: true\n---\n\nDear diary. {LONG_TEXT}\n"})
    assert "private" in vault.memory.summarize(vault.id("Dear diary"))["warning"]
    assert vault.memory.summarize(node, "Trays move.")["summary"] == "Trays move."
    assert stand_in.requests == []


def test_others_can_write_while_the_model_thinks_and_their_edit_wins(vault, node, stand_in):
    def edit_meanwhile(_request):
        with Memory(vault.root) as other:
            other.write(f"{LONG_TEXT} Edited.", anchor=node, apply=True)
        return {"summary": "Trays move."}

    stand_in.choose(timeout="60s").answer(edit_meanwhile)
    with pytest.raises(ConflictError, match="changed while the model"):
        vault.memory.summarize(node, apply=True)
    assert vault.read("plan.md").endswith("Edited.\n")


def test_a_real_model(vault, llama):
    """So small a model may write a summary that is rightly turned down. It must not fail, nor have all turned down."""
    llama.choose()
    for steps in range(4, 9):
        text = LONG_TEXT[: LONG_TEXT.index(f"Step {steps}")] + "See [[beds]]."
        result = vault.write({"plan.md": text}).memory.summarize("plan.md:1", dry_run=True)
        if result["written_by"] != "built-in":
            break
        assert "the summary by" in result["warning"]
    assert result["written_by"] == "openai:gpt-6.1-terra"
    assert result["tokens_after"] < result["tokens_before"]
    assert "[[beds]]" in result["summary"]
