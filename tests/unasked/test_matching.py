import pytest

from remind_ls.unasked.matching import PromptWords, about_file, bearing_on, best_first
from remind_ls.unasked.offers import Offer, offers_of
from tests.support.hooks import Chat, items

MEMORY = {
    "backfill": "Backfills must be limited to 3 concurrent runs",
    "reset": "Staging is reset from a dump every Monday",
    "client": "Files under src/client/ are generated",
    "proto": "After changing *.proto, rebuild the stubs",
    "limits": "The gateway has a copy of api/limits.py.",
    "invoice": "Invoices are rounded per line",
    "mail": "Newsletter werden nicht mit dem eigenen Server verschickt",
    "release": "Production is updated by a tag",
    "hall": "Die Hallenbuchung sperrt den Termin nicht",
    "label": "The carrier Colissimo refuses long addresses",
    "bus": "The humidity sensor holds the I2C bus low",
    "timeout": "Requests give up after 250 ms",
    "form": "Forms are checked on the server",
    "image": "Builds got slow when people put a compiler into the Dockerfile",
    "search": "Search needs 3 GB to start",
    "deploy": "本番環境へのデプロイは金曜日には行わない",
    "long": "The office has a garden. " * 40 + "The boiler is serviced in autumn.",
}
OFFERS = [part for key, text in MEMORY.items() for part in offers_of(Offer(key, "fact", text, "", "", ""), "english")]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("backfill the sessions table", ["backfill"]),
        ("write a limerick about Monday mornings", []),
        ("Some unrelated preamble about lunch plans and weather. When is staging reset? Thanks a lot", ["reset"]),
        ("backfill the orders, customers, payments and sessions tables for marketing", ["backfill"]),
        ("ship it to prod", ["release"]),
        ("ist die Halle frei?", ["hall"]),
        ("ask a pro", []),
        ("be less formal", []),
        ("I2C hangs whenever the power cable gets unplugged", ["bus"]),
        ("why 250ms?", ["timeout"]),
        ("verschicke den Newsletter", ["mail"]),
        ("kannst du das nicht mit dem Beispiel erklären", []),
        ("本番環境にデプロイして", ["deploy"]),
        ("ありがとうございます", []),
    ],
)
def test_it_takes_a_subject_or_several_words(prompt, expected):
    assert [offer.id for offer in best_first(bearing_on(PromptWords(prompt, "english"), OFFERS))] == expected


def test_a_large_memory_asks_for_more():
    many = OFFERS + [Offer(str(number), "fact", "", "", "filler", "") for number in range(3000)]
    assert not bearing_on(PromptWords("backfill the sessions table", "english"), many)
    assert bearing_on(PromptWords("how many concurrent backfills?", "english"), many)


def test_of_a_long_item_the_passage_that_bears_is_given():
    (offer,) = best_first(bearing_on(PromptWords("service the boiler", "english"), OFFERS))
    assert offer.text.startswith("… ") and offer.text.endswith("serviced in autumn.")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/client/models.py", ["client"]),
        ("src/clients/models.py", []),
        ("wire/user.proto", ["proto"]),
        ("server/api/limits.py", ["limits"]),
        ("web/limits.py", []),
        ("src/invoice.py", ["invoice"]),
        ("src/ColissimoClient.php", ["label"]),
        ("docker/Dockerfile", ["image"]),
        ("src/compiler.py", []),
        ("charts/search/values.yaml", ["search"]),
    ],
)
def test_a_file_is_named_by_its_path_its_folder_a_pattern_or_its_subject(path, expected):
    assert [offer.id for offer in best_first(about_file(path, "", OFFERS, "english"))] == expected


def test_an_edit_gets_what_names_a_symbol_in_it_and_notes_that_give_its_path(vault, chat):
    vault.memory.remember("Callers rely on take_slot() never blocking")
    vault.save({"docs/map.md": "Nobody but billing touches src/pool.py.\n\nEach package has a pool.py.\n"})
    assert items(chat().edit(vault.root / "src/pool.py")) == ["Nobody but billing touches src/pool.py."]
    assert "never blocking" in chat().edit(vault.root / "a.py", old_string="def take_slot(self):")
    assert chat().edit(vault.root.parent / "src/pool.py") == ""


def test_a_message_is_the_last_resort(vault, chat, tmp_path):
    said = "The invoice exporter must keep semicolons, since the accountant's program reads nothing else"
    one = chat()
    vault.memory.record_message("user", said, conversation=one.fields["session_id"])
    vault.memory.record_message("assistant", "The invoice exporter has three passes over data", conversation="other")
    assert items(chat().say("fix the invoice exporter")) == [said]
    assert one.say("fix the invoice exporter") == chat().say(said) == ""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert Chat(elsewhere).say("fix the invoice exporter") == ""
    vault.memory.remember("The invoice exporter writes commas")
    assert items(chat().say("fix the invoice exporter")) == ["The invoice exporter writes commas"]


def test_the_parts_of_one_name_are_not_enough_for_a_note(vault, chat):
    vault.save({"docs/web.md": "Plugins are written in JavaScript.\n"})
    assert chat().say("explain JavaScript") == ""
    assert items(chat().say("explain JavaScript plugins")) == ["Plugins are written in JavaScript."]


def test_a_real_vault_speaks_only_when_it_is_asked_about(real_vault, chat):
    real_vault("foam-docs").memory.compile()
    assert "(note · " in chat().say("publish the workspace to GitHub Pages")
    for prompt in ("fix the failing test in the login form", "open the file and add a link", "run the tests again"):
        assert chat().say(prompt) == ""
