"""Keep a whole reply within a number of tokens, counted on its JSON."""

import json
from collections.abc import Callable, Iterable

from remind_ls.memory.session import Json, Session


def choose_budget(given: int | None, setting: int | None) -> int | None:
    return given if given and given > 0 else setting


def cost(session: Session, value: object) -> int:
    session.workspace.tokens.load()
    return session.workspace.tokens.count(json.dumps(value, ensure_ascii=False))


def fit(
    session: Session,
    items: Iterable[Json],
    budget: int | None,
    reply: Callable[[list[Json]], Json],
    *,
    least: int = 0,
) -> list[Json]:
    """The first items, as many as `reply` can hold within the budget, and never fewer than `least`."""
    if budget is None:
        return list(items)
    kept: list[Json] = []
    spent = 0
    for item in items:
        spent += cost(session, item)
        if spent > budget and len(kept) >= least:
            break
        kept.append(item)
    while len(kept) > least and (excess := cost(session, reply(kept)) - budget) > 0:
        while excess > 0 and len(kept) > least:
            excess -= cost(session, kept.pop())
    return kept
