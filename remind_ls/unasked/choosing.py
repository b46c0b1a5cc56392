"""From what matches to what is given: the current before the earlier, each once, and within a budget."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from remind_ls.personal.policy import Policy
from remind_ls.personal.safety import objection
from remind_ls.text.lines import well_formed
from remind_ls.unasked.conversation import Conversation
from remind_ls.unasked.matching import EpisodeWords, PromptWords, about_file, bearing_on, best_first
from remind_ls.unasked.messages import bearing_message
from remind_ls.unasked.notes import bearing_notes, notes_about_file
from remind_ls.unasked.offers import Offer
from remind_ls.unasked.project import Project
from remind_ls.unasked.wording import line_of, most_tokens
from remind_ls.workspace.checkouts import first_line

_MOST_GIVEN = 5
_SHORTEST_CUT = 60
_FROM_GIT = 3.0
_MOST_FILES_FOLLOWED = 3


def for_prompt(project: Project, conversation: Conversation, prompt: PromptWords, policy: Policy) -> list[Offer]:
    if not prompt.clues:
        return []
    scored = [*bearing_on(prompt, project.digest.offers), *bearing_notes(project, prompt)]
    if scored:
        return _current(project, conversation, scored)
    said = bearing_message(project, prompt, conversation.id, policy.shapes)
    return [offer for offer in said if is_new(conversation, offer)]


def for_edit(project: Project, conversation: Conversation, files: Sequence[Path], code: str) -> list[Offer]:
    offers, scored = project.digest.offers, []
    paths = [well_formed(path) for file in files if (path := project.mount.relative(file))]
    for path in paths:
        scored += about_file(path, code, offers, project.language)
        if not project.mount.covers(path):
            scored += notes_about_file(project, path)
    if _may_have_moved(project, conversation):
        # Asking git is slow, so it is done for a file's first edit only.
        for path in [path for path in paths[:_MOST_FILES_FOLLOWED] if conversation.take("file", path)]:
            ids = project.gate.about_file(path)
            scored += [(_FROM_GIT, offer) for offer in offers if offer.id in ids and not offer.part]
    return _current(project, conversation, scored)


def checked(project: Project, offers: Sequence[Offer]) -> list[Offer]:
    """With all that casts doubt on them. The gate is opened only for one on which it may have something to say."""
    later = {}
    unchecked = [offer.id for offer in offers if not offer.is_checked]
    if unchecked:
        later = project.gate.later_statements(unchecked, EpisodeWords(project.digest.offers))
    marks = {}
    if checkout := project.mount.checkout:
        here = first_line(checkout.git_folder / "HEAD").removeprefix("ref: refs/heads/")
        doubtful = [offer.id for offer in offers if _may_be_marked(offer, here)]
        marks = project.gate.marks(doubtful) if doubtful else {}
    # Where two people have replaced one episode, the disagreement is on that one, and names both successors.
    rivalries = [(old.id, mark) for old in project.digest.offers if old.replaced_by for mark in old.marks]

    def marks_of(offer: Offer) -> list[str]:
        inherited = (f"it replaces {old}, with a {mark}" for old, mark in rivalries if offer.id in mark)
        return list(dict.fromkeys([*offer.marks, *inherited, *marks.get(offer.id, ())]))

    return [
        offer._replace(followed_by=later.get(offer.id, offer.followed_by), marks=marks_of(offer)) for offer in offers
    ]


def is_new(conversation: Conversation, offer: Offer) -> bool:
    """Whether it may be given, and has not been. What poses as a turn or a command of the system is kept back."""
    return not conversation.has(offer.id, offer.text) and not objection(line_of(offer), ())


def lines_within(conversation: Conversation, offers: Iterable[Offer], budget: int) -> Iterator[str]:
    """Those that fit, each of which then counts as given. The best is cut short rather than left out."""
    for rank, offer in enumerate(offers):
        line, kept = line_of(offer), len(offer.text)
        while not rank and most_tokens(line) >= budget and kept > _SHORTEST_CUT:
            kept = kept * 4 // 5
            line = line_of(offer._replace(text=f"{offer.text[:kept]}…"))
        if most_tokens(line) < budget and conversation.take(offer.id, offer.text):
            budget -= most_tokens(line) + 1
            yield line


def successor_of(offer: Offer | None, openings: Mapping[str, Offer]) -> Offer | None:
    """What stands in its place today, which is itself unless it was replaced. `openings` are by id."""
    seen = set()
    while offer and offer.replaced_by and offer.id not in seen:
        seen.add(offer.id)
        offer = openings.get(offer.replaced_by)
    return None if offer and offer.replaced_by else offer


def _was_imported(note: Offer, scored: Sequence[tuple[float, Offer]]) -> bool:
    """Whether it is a block of a file of rules, and one of its rules matches as an episode too."""
    file = note.source.rpartition(":")[0].rpartition("/")[2]
    return note.kind == "note" and any(
        rule.imported_from == file and rule.text.rpartition(" › ")[2].strip("… ") in note.text for _, rule in scored
    )


def _may_be_marked(offer: Offer, branch: str) -> bool:
    return offer.branch not in ("", branch) or (bool(offer.code) and not offer.is_code_unchanged())


def _current(project: Project, conversation: Conversation, scored: Sequence[tuple[float, Offer]]) -> list[Offer]:
    openings = {offer.id: offer for offer in project.digest.offers if not offer.part}
    standing = [
        (score, found)
        for score, offer in scored
        if (found := successor_of(offer, openings)) and not _was_imported(offer, scored)
    ]
    # The few best are chosen first, so that asking again does not bring ever worse ones.
    best = checked(project, [offer for offer in best_first(standing)[:_MOST_GIVEN] if is_new(conversation, offer)])
    given: dict[str, Offer] = {}
    for offer in best:
        latest = successor_of(openings.get(offer.followed_by), openings)
        if latest and latest.id not in given and is_new(conversation, latest):
            (given[latest.id],) = checked(project, [latest._replace(is_checked=True)])
        given.setdefault(offer.id, offer)
    return list(given.values())[:_MOST_GIVEN]


def _may_have_moved(project: Project, conversation: Conversation) -> bool:
    """Whether an episode is about a symbol, or about a file that is not where it says."""
    if project.mount.checkout is None:
        return False
    waiting = (offer for offer in project.digest.offers if offer.code and not conversation.has(offer.id, offer.text))
    with suppress(OSError, ValueError):
        return any(not (project.root.path / name).exists() for offer in waiting for name in offer.code)
    return True
