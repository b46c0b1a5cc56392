from contextlib import closing

import pytest

from remind_ls.store.store import NestingError, Store


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "a.db")) as opened:
        yield opened


def begin(store, mode):
    return store.pretending(lambda: store.set("pretended", 1)) if mode == "pretending" else getattr(store, mode)()


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("reading", "writing"),
        ("reading", "pretending"),
        ("pretending", "writing"),
        ("pretending", "pretending"),
        ("writing", "pretending"),
    ],
)
def test_a_nesting_that_would_lose_or_keep_the_wrong_write_fails(store, outer, inner):
    with pytest.raises(NestingError, match=f"{inner} .* {outer}"), begin(store, outer), begin(store, inner):
        pass
    assert store.get("pretended") is None
    with store.writing():
        store.set("later", 1)
    assert store.get("later") == 1


@pytest.mark.parametrize("mode", ["reading", "pretending"])
def test_a_bare_write_that_would_be_rolled_back_fails(store, mode):
    with pytest.raises(NestingError), begin(store, mode):
        store.set("lost", 1)


def test_nested_writes_are_all_or_nothing(store):
    with pytest.raises(KeyError), store.writing():
        with store.writing():
            store.set("inner", 1)
        with store.reading():
            assert store.get("inner") == 1
        raise KeyError
    assert store.get("inner") is None


def test_only_the_pretender_sees_what_is_pretended(store):
    with closing(Store(store.path)) as other, begin(store, "pretending"):
        assert (store.get("pretended"), other.get("pretended")) == (1, None)
    assert store.get("pretended") is None
