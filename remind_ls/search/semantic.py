"""Rank nodes by what they mean, and fuse that with their rank by words."""

from math import fsum
from typing import TYPE_CHECKING

from remind_ls.models import loading
from remind_ls.search.node_index import NodeIndex

if TYPE_CHECKING:
    from remind_ls.search.matrix import Likeness

_WEIGHT = 10  # The same meaning counts about as much as two rare words.
_BEFORE = 0.2
_LEAST_LIKENESS = 0.22
_MOST_COPIES = 20


def likeness_to(index: NodeIndex, text: str) -> "Likeness | None":
    """None while search by meaning is off, or has no model or no vectors."""
    workspace = index.session.workspace
    settings = workspace.settings.search
    model = loading.embedder(settings.model).wait(for_download=False) if settings.semantic else None
    if model is None:
        return None
    stored_model, era, _ = workspace.store.vectors.state()
    if stored_model != model.identity:
        return None
    from remind_ls.search.matrix import Matrix

    matrix = workspace.cache.get("vectors", (stored_model, era), Matrix)
    matrix.catch_up(workspace.store.vectors)
    return matrix.compare(*model.ask(text)) if len(matrix.hashes) else None


def nearest(index: NodeIndex, likeness: "Likeness", wanted: int) -> dict[int, int]:
    """The nodes that are nearest in meaning, each with its file."""
    found = {}
    for hashes in likeness.nearest(_LEAST_LIKENESS, wanted):
        ranks = {text_hash: rank for rank, text_hash in enumerate(hashes)}
        holders = index.session.store.vectors.holders(hashes, _MOST_COPIES)
        keys = [key for key, _ in sorted(holders, key=lambda row: ranks[row[1]])]
        files = index.admitted(keys)
        secret = index.with_secrets(files)
        for key in keys:
            shown = index.stand_ins.get(key, key)
            if key in files and key not in secret and shown is not None:
                found[shown] = files[key]
                if len(found) >= wanted:
                    return found
    return found


def fused(
    index: NodeIndex, likeness: "Likeness", by_words: dict[int, float], files: dict[int, int]
) -> dict[int, float]:
    """Add to each node's score by words how near it, and the block before it, are in meaning.

    Scores are added rather than ranks, so that a rare word, such as an id, outweighs any likeness.
    """
    layouts = index.layouts(files.values())
    before = {key: layouts[files[key]].neighbours(key, 1)[0] for key in by_words}
    own = _likenesses(index, likeness, {*before, *before.values()} - {0})
    if not own:
        return by_words
    # Text that has no vector yet is neither helped nor held back.
    best = [own[key] for key in sorted(by_words, key=by_words.__getitem__)[-10:] if key in own] or [0]
    usual = fsum(best) / len(best)
    return {
        key: score + _WEIGHT * (max(own.get(key, usual), 0) + _BEFORE * max(own.get(before[key], 0), 0))
        for key, score in by_words.items()
    }


def _likenesses(index: NodeIndex, likeness: "Likeness", keys: set[int]) -> dict[int, float]:
    """A vector is of a node's true text. So it does not count if that has a secret, or was rewritten."""
    covered = {key: owner for key, owner in index.stand_ins.items() if key > 0 and owner in keys}
    true_keys = (keys - index.stand_ins.keys()) | covered.keys()
    rows = index.session.store.places.hashes(true_keys - index.with_secrets(true_keys).keys())
    found: dict[int, float] = {}
    for (key, _), value in zip(rows, likeness.of([text_hash for _, text_hash in rows]), strict=True):
        if value is not None:
            shown = covered.get(key) or key
            found[shown] = max(value, found.get(shown, value))
    return found
