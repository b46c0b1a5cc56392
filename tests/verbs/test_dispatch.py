from concurrent.futures import ThreadPoolExecutor

import pytest

from remind_ls import RemindError, UsageError
from remind_ls.store.connection import DamagedError
from remind_ls.verbs import dispatch
from remind_ls.verbs.declaration import Effect, Verb
from remind_ls.verbs.session import Session


def call(vault, function, effect, given=None, **options):
    return dispatch.call(Session(vault.workspace), Verb("new", function, "find", effect, **options), given or {})


def test_a_verb_sees_changed_files_unless_it_says_otherwise(vault):
    def texts(session: Session):
        return [node.content for node in session.store.nodes.live()]

    vault.save({"a.md": "Old.\n"})
    vault.write({"a.md": "Changed.\n"})
    assert call(vault, texts, Effect.READS, catches_up=False) == ["Old."]
    assert call(vault, texts, Effect.READS) == ["Changed."]


@pytest.mark.parametrize(("effect", "is_locked"), [(Effect.WRITES_FILES, True), (Effect.READS, False)])
def test_a_verb_that_writes_files_holds_the_lock(vault, effect, is_locked):
    def must_wait():
        def give_up():
            raise TimeoutError

        try:
            with vault.workspace.database.locked(while_waiting=give_up):
                return False
        except TimeoutError:
            return True

    def probe(session: Session):
        with ThreadPoolExecutor(1) as other_thread:
            return other_thread.submit(must_wait).result()

    assert call(vault, probe, effect) == is_locked


def test_only_a_verb_that_changes_nothing_is_repeated_after_damage(vault):
    attempts = []

    def damaged_once(session: Session):
        attempts.append(True)
        if len(attempts) == 1:
            raise DamagedError("the database is damaged")
        return len(attempts)

    assert call(vault, damaged_once, Effect.WARMS) == 2
    attempts.clear()
    with pytest.raises(RemindError, match="may not have been carried out"):
        call(vault, damaged_once, Effect.WRITES_FILES)
    assert len(attempts) == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"count": True}, "count must be a whole number, not True"),
        ({"count": 1.5}, "count must be a whole number, not 1.5"),
        ({"count": float("inf")}, "count must be a whole number, not inf"),
        ({"weight": float("nan")}, "weight must be a number, not nan"),
        ({"names": "ab"}, "names must be a list, not 'ab'"),
        ({"names": ["a", 1]}, "each of names must be a string, not 1"),
        ({"colour": 1}, "unknown argument 'colour'; this takes count, weight, names"),
    ],
)
def test_arguments_are_checked_against_the_signature(vault, given, message):
    def takes(session: Session, count: int = 1, weight: float = 1.0, names: list[str] | None = None):
        return count, weight, names

    with pytest.raises(UsageError) as raised:
        call(vault, takes, Effect.READS, given)
    assert str(raised.value) == message
    assert call(vault, takes, Effect.READS, {"count": 2.0, "weight": None, "names": ("a",)}) == (2, 1.0, ["a"])
