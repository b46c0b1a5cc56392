"""The order of past messages."""

import json

import pytest

ESSAY = "\n".join(f"Step {number}: think it over with care, and write down what you find." for number in range(30))


@pytest.fixture
def ask(personal):
    def ask(query, *messages):
        """Each message is a role, a text and perhaps a conversation. One was said each day of March."""
        chat = [
            {"role": role, "content": text, "conversation": str(named or day), "timestamp": f"2020-03-{day:02}T12:00"}
            for day, (role, text, *named) in enumerate(messages, 1)
        ]
        if chat:
            personal.memory.import_messages([str(personal.vault.write({"a.json": json.dumps(chat)}).root / "a.json")])
        return [int(hit["created_at"][8:10]) for hit in personal.memory.session_search(query)["results"]]

    return ask


def test_a_long_answer_counts_in_full_only_for_what_one_line_says(ask):
    pointed = ("assistant", f"{ESSAY}\nPlant quince, medlar, damson, sloe.")
    scattered = ("assistant", f"{ESSAY}\nPlant quince,\nmedlar,\ndamson,\nsloe.")
    assert ask("sloe damson medlar quince", pointed, scattered, ("user", "A quince and a damson")) == [1, 3, 2]


def test_a_short_answer_counts_as_the_users_words_do(ask):
    assert ask("postgres redis", ("user", "Postgres."), ("assistant", "Postgres!"), ("user", "Redis")) == [3, 2, 1]


def test_a_later_value_leads_for_a_question(ask):
    old, new = ("user", "My monthly book budget is 35."), ("user", "I raised my monthly book budget to 50.")
    others = [("user", "So the monthly budget for one book is 35, then."), ("user", "A book of 300 pages.")]
    assert ask("What is my monthly book budget?", old, new, *others) == [2, 1, 3, 4]
    assert ask("monthly book budget")[0] == 1


def test_a_turn_borrows_words_from_those_around_it(ask):
    said = [("user", "Water daily", "a"), ("assistant", "The tomatoes?", "a"), ("user", "Water often", "b")]
    found = ask("water tomatoes", *said)
    assert found.index(1) < found.index(3)


def test_a_date_in_the_query_prefers_that_day(ask):
    assert ask("kelp on 2 March", *(("user", f"kelp {letter}") for letter in "abc")) == [2, 3, 1]


def test_a_message_whose_only_match_is_withheld_does_not_come_as_a_neighbour(ask, personal):
    assert sorted(ask("Where is kelp or tide?", ("user", "Kelp", "a"), ("user", "Use TIDE-4471", "a"))) == [1, 2]
    personal.configure(redaction={"custom": [{"kind": "ticket", "pattern": r"TIDE-\d+"}]})
    assert ask("Where is kelp or tide?") == [1]


def test_a_change_that_is_announced_leads_with_fewer_of_the_words_and_no_number(ask):
    old = ("user", "The dentist appointment at the clinic is on Monday.")
    new, other = ("user", "The dentist appointment moved to Friday."), ("user", "A dentist appointment is no fun.")
    found = ask("When is the dentist appointment at the clinic?", old, new, other, ("user", "The clinic."))
    assert found[:2] == [2, 1]


@pytest.mark.parametrize("question", ["Why is the book budget so low?", "When did I set the book budget?"])
def test_a_later_value_does_not_lead_where_no_current_value_is_asked_for(ask, question):
    assert ask(question, ("user", "My book budget is 35."), ("user", "I raised my book budget to 50.")) == [1, 2]


@pytest.mark.parametrize("query", ["What did you say about quince pruning?", "summarize quince pruning"])
def test_a_long_answer_counts_in_full_when_it_is_asked_for(ask, query):
    answer = (
        "assistant",
        "\n".join(["Quince is hardy, and its fruit is tart.", "Pruning in winter helps the tree."] * 7),
    )
    remark = ("user", f"Quince pruning is on my list. {ESSAY[:60]}")
    assert ask("What about quince pruning?", answer, remark) == [2, 1]
    assert ask(query) == [1, 2]


def test_the_answer_follows_the_best_match(ask):
    exchange = [("user", "Is my quince ripe?", "a"), ("assistant", f"{ESSAY}\nSmell the quince.", "a")]
    assert ask("When is a quince ripe?", *exchange, ("user", "Quince jam."), ("user", "Ripe cheese."))[:2] == [1, 2]


def test_a_long_answer_lends_nothing_to_the_next_subject(ask):
    said = [("assistant", f"{ESSAY}\nTomatoes.", "a"), ("user", "Water daily", "a"), ("user", "Water often", "b")]
    found = ask("water tomatoes", *said)
    assert found.index(3) < found.index(2)


def test_words_for_talking_are_not_the_subject_of_a_question(ask):
    said = [("user", "The boiler is in the attic."), ("user", "Do not mention it.")]
    assert ask("What did I mention about the boiler?", *said) == [1, 2]
