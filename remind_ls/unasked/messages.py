"""What the person said on a prompt's subject in an earlier conversation in this workspace.

Most of what people tell an agent is a request that has since been met. So a message is the last resort: only one is
given, only when it holds most of the prompt and adds to it, and only when nothing else bears on the prompt.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from time import localtime, strftime

from remind_ls.store.glance import UnusableError, glance_at
from remind_ls.syntax.secrets.detector import SecretShape, redact
from remind_ls.text.lines import well_formed
from remind_ls.unasked.matching import PromptWords
from remind_ls.unasked.offers import Offer, offers_of
from remind_ls.unasked.project import Project
from remind_ls.workspace.locations import Root, database_path, personal_folder

_ENOUGH, _LEAST_SHARE = 1.8, 0.6
_LEAST_NEW_WORDS = 3
_MOST_WORDS, _CANDIDATES = 8, 5
_LONGEST_MESSAGE = 2000
"""A longer one is mostly pasted."""


def bearing_message(
    project: Project, prompt: PromptWords, conversation: str, shapes: Sequence[SecretShape]
) -> list[Offer]:
    """The latest that qualifies, if any does."""
    database = database_path(Root(personal_folder(project.home)), project.home)
    places = [well_formed(str(place)) for place in (project.root.path, project.config.main_checkout) if place]
    clues = heapq.nlargest(_MOST_WORDS, prompt.clues.values(), key=lambda clue: clue.weight)
    said = []
    with suppress(UnusableError), glance_at(database, project.language) as personal:
        counts = Counter(
            key
            for clue in clues
            for key in personal.typed_with(clue.word, places, well_formed(conversation), _LONGEST_MESSAGE)
        )
        likely = (key for key, count in counts.items() if count >= max(2, len(clues) / 2))
        said = personal.messages(heapq.nlargest(_CANDIDATES, likely))
    for key, content, time in said:
        source = f"the user, in an earlier conversation · {strftime('%Y-%m-%d', localtime(time))} · id message:{key}"
        item = Offer(f"message:{key}", "message", redact(content, shapes), source, "", "", time)
        for offer in offers_of(item, project.language):
            score, share, _ = prompt.evidence(offer, lambda _: 1)
            adds = len(set(offer.keys.split()) - prompt.clues.keys()) >= _LEAST_NEW_WORDS
            if score >= _ENOUGH and share >= _LEAST_SHARE and adds and not offer.text.endswith(("?", "？")):
                return [offer]
    return []
