"""What one episode is about, and the words of it that are worth quoting."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from remind_ls.english.claims import Claim, choice_in, claim_in
from remind_ls.english.cues import ActionOutcome, kind_of, outcome_in, result_of
from remind_ls.english.lexicon import DETERMINERS, FUNCTION_WORDS
from remind_ls.english.noun_phrases import Phrase, phrases_in, stem, stems_in
from remind_ls.english.sentences import sentences_in
from remind_ls.syntax.memory_notes.entities import speaker_of
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.secrets.detector import MARKER
from remind_ls.text.patterns import lazy_regex

SPEAKER, STRATEGY, EFFECT = "@", "try:", "led to:"
"""A topic is a series of keys. These start the keys that are not simply the stems of a phrase."""
_READ = 4000
_QUOTED_WHOLE = 320
_LONGEST_TITLE = 70
FIRST_PERSON = lazy_regex(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|me)\b|^(?:Just|Been|Went|Got|Started|Took|Had)\b")
_LEANS_BACK = lazy_regex(r"(?:it|that|this|these|those|they)\b", re.IGNORECASE)
_SECOND_PERSON = lazy_regex(r"\b[Yy]ou(?:r|rs)?\b")
_HAPPENED = lazy_regex(
    r"\b(?:yesterday|ago|last \w+|next \w+|recently|this (?:week|month|year)\w*|since|went|got|took|made|bought|met"
    r"|started|joined|won|lost|found|had|favorite|named|called)\b|\d"
    r"|(?<=[a-z,] )(?!I\b)[A-Z]|\b(?:I|[Ww]e) (?:just |also |even )?\w+ed\b"
)
_GREETING = lazy_regex(
    r"^(?:(?:Yeah|Yes|Yep|Yup|Oh|Wow|Well|Hey|Hi|Thanks|Sure|Haha|Btw|BTW|Anyway|So|And|But)\b(?: [A-Z]\w+)?[,!] )+"
)


class Gist:
    def __init__(self, entry: EpisodeEntry, text: str) -> None:
        """`text` is the episode's without its secrets, so that none ends up in a title or a file's name."""
        self.id, self.entry = entry.id, entry
        self.speaker = speaker_of(text) if entry.type == "observation" else ""
        self.text = text[len(self.speaker) + 2 :] if self.speaker else text
        self.entities = [entity for entity in entry.entities if entity.name in text or entity.name not in entry.content]

    @cached_property
    def kind(self) -> str:
        """Its type, or where nobody chose one, the type that its wording suggests."""
        if self.entry.chosen_type or self.entry.found.get("type") or self.speaker or len(self.sentences) > 2:
            return self.entry.type
        line = " ".join(self.sentences)
        return "question" if line.endswith("?") else kind_of(line) or "observation"

    @cached_property
    def sentences(self) -> list[str]:
        """Its sentences. Of a turn in a conversation, only those in which the speaker talks about themselves."""
        found = sentences_in(self.text[:_READ])
        if not self.speaker:
            return found
        told = filter(_is_told, (_GREETING.sub("", sentence) for sentence in found))
        return [
            sentence[0].upper() + sentence[1:]
            for sentence in told
            if not _LEANS_BACK.match(sentence) or _HAPPENED.search(sentence)
        ]

    @cached_property
    def claim(self) -> Claim | None:
        if self.kind not in ("fact", "decision"):
            return None
        line = " ".join(self.entry.content.split())
        return claim_in(line) if self.kind == "fact" else choice_in(line)

    @cached_property
    def outcome(self) -> ActionOutcome | None:
        if self.kind != "outcome":
            return None
        line = " ".join(self.sentences) or " ".join(self.text.split())
        metadata = self.entry.metadata
        read = outcome_in(line) or ActionOutcome("", line, result_of(line), False)
        strategy = metadata.get("strategy")
        result = metadata.get("result")
        return read._replace(
            strategy=" ".join(strategy.split()) if isinstance(strategy, str) and strategy.strip() else read.strategy,
            result=result if result in ("success", "failure", "partial") else read.result,
        )

    @cached_property
    def phrases(self) -> list[tuple[int, Phrase]]:
        """Each with the index of its sentence."""
        return [(index, phrase) for index, sentence in enumerate(self.sentences) for phrase in phrases_in(sentence)]

    @cached_property
    def names(self) -> dict[str, str]:
        """Its entities, by the key that the same words would have in a sentence."""
        named = (entity for entity in self.entities if entity.name != self.speaker)
        return {" ".join(map(stem, entity.name.split())): entity.name for entity in named}

    @cached_property
    def keys(self) -> dict[str, float]:
        """The stems and pairs of stems that could be this episode's topic, each with a weight."""
        keys: dict[str, float] = {}
        for index, (words, opens, sure, _) in self.phrases:
            weight = (1.3 if opens and not self.speaker else 1.0) * (1.0 if sure or opens else 0.7)
            weight *= 1.3 if self.speaker and _HAPPENED.search(self.sentences[index]) else 1.0
            for at, word in enumerate(words):
                word_weight = weight
                if _is_name(word.text, starts=opens and not at):
                    word_weight *= 1.4
                elif self.speaker and at < len(words) - 1:  # It only qualifies the phrase's last word.
                    word_weight *= 0.7
                keys[word.stem] = max(keys.get(word.stem, 0), word_weight)
                if at:
                    keys[f"{words[at - 1].stem} {word.stem}"] = weight * 1.5
        if self.speaker and not self.sentences:  # Small talk is not about the names in it.
            return keys
        for rank, key in enumerate(self.names):
            name_weight = 2.0
            if self.entry.given_entities:
                name_weight = 4.0 if rank == 0 else 3.0
            keys[key] = max(keys.get(key, 0), name_weight)
        return keys

    @cached_property
    def nouns(self) -> set[str]:
        """The keys that it plainly uses as the name of something. Only such a key can be a topic."""
        nouns = set(self.names)
        for _, (words, opens, _, is_noun) in self.phrases:
            named = [word.stem for at, word in enumerate(words) if _is_name(word.text, starts=opens and not at)]
            nouns.update(named, map(" ".join, pairwise(named)))
            if is_noun:
                stems = [word.stem for word in words]
                nouns.update(stems[-1:], map(" ".join, pairwise(stems)), () if self.speaker else stems[:1])
        return nouns

    def quote(self, topic: Sequence[str]) -> str:
        if self.kind == "fact":
            return self.entry.content.strip()
        whole = " ".join(self.text.split())
        if not self.speaker and len(whole) <= _QUOTED_WHOLE and "```" not in whole:
            return whole
        stems = {part for key in topic for part in key.split()}
        sentences = self.sentences or [whole]
        on_topic = [bool(stems.intersection(stems_in(sentence))) for sentence in sentences]
        ranked = sorted(range(len(sentences)), key=lambda at: (not on_topic[at], not _HAPPENED.search(sentences[at])))
        chosen = ranked[:1] + [at for at in ranked[1:2] if on_topic[at] or not self.speaker]
        if sum(len(sentences[at]) for at in chosen) > _QUOTED_WHOLE:
            chosen = chosen[:1]
        joint = " " if abs(chosen[0] - chosen[-1]) == 1 else " … "
        return clip(joint.join(sentences[at] for at in sorted(chosen)), _QUOTED_WHOLE)


def is_news(sentence: str) -> bool:
    """Its speaker tells of something that happened to them, or that they have."""
    return _is_told(sentence) and bool(_HAPPENED.search(sentence))


def _is_told(sentence: str) -> bool:
    is_own = FIRST_PERSON.search(sentence) and not _SECOND_PERSON.search(sentence)
    return bool(is_own) and not sentence.endswith("?") and len(stems_in(sentence)) >= 4


def _is_name(word: str, *, starts: bool) -> bool:
    return not word.islower() and not (starts and word.istitle())


def clip(text: str, longest: int) -> str:
    return text if len(text) <= longest else (text[:longest].rpartition(" ")[0] or text[:longest]).rstrip(",;:") + "…"


def title_for(topic: Sequence[str], gists: Sequence[Gist]) -> str:
    first = gists[0]
    if topic and first.outcome and topic[0].startswith((STRATEGY, EFFECT)):
        if topic[0].startswith(STRATEGY):
            return _as_title(first.outcome.strategy)
        has_one_cause = all(gist.outcome and gist.outcome.strategy == first.outcome.strategy for gist in gists)
        return _as_title(_effect_of(first.outcome) if has_one_cause else first.outcome.effect)
    claims = {gist.claim.about if gist.claim else None for gist in gists}
    subject = first.claim.subject if first.claim and (first.kind == "fact" or len(gists) > 1) else ""
    if len(claims) == 1 and subject and subject in first.text and _is_a_name(subject):
        return _as_title(re.sub(r"^(?:the|our|my) ", "", subject, flags=re.IGNORECASE))
    if len(gists) == 1 or not topic:
        opening = re.sub(r"^(?:We|I) (?:have )?decided (?:to|that) ", "", (first.sentences or [first.text])[0])
        return _as_title(re.split(r"[,;] |(?<=.{20}): | (?:because|since|so that|except|unless) ", opening)[0])
    parts: list[str] = []
    for key in topic:
        phrase = key[1:] if key.startswith(SPEAKER) else _phrase_for(key, gists)
        parts = [part for part in parts if part.lower() not in phrase.lower()]
        if not any(phrase.lower() in part.lower() for part in parts):
            parts.append(phrase)
    if len(parts) == 1 and all(gist.kind == "preference" for gist in gists):
        parts.append("preferences")
    return _as_title(f"{parts[0]}: {', '.join(parts[1:])}" if len(parts) > 1 else parts[0])


def _is_a_name(subject: str) -> bool:
    words = subject.lower().split()
    return len(words) <= 7 and (words[0] in DETERMINERS or words[0] not in FUNCTION_WORDS)


def _effect_of(outcome: ActionOutcome) -> str:
    """The effect, as a title. One as vague as `It did not help` gets its strategy in front."""
    effect = re.sub(r"^(?:it|that|this) ", "", outcome.effect, flags=re.IGNORECASE)
    return effect if phrases_in(f"it {effect}") and len(stems_in(effect)) > 1 else f"{outcome.strategy}: {effect}"


def _phrase_for(key: str, gists: Sequence[Gist]) -> str:
    """The longest wording around a key that most of the episodes share."""
    counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for gist in gists:
        runs = {}
        for _, (words, opens, *_) in gist.phrases:
            for start in range(len(words)):
                for end in range(start + 1, len(words) + 1):
                    stems = tuple(word.stem for word in words[start:end])
                    if f" {key} " in f" {' '.join(stems)} ":
                        text = " ".join(word.text for word in words[start:end])
                        is_plain = opens and not start and words[0].text.istitle() and words[0].stem not in gist.names
                        runs[stems] = text[0].lower() + text[1:] if is_plain else text
        if key in gist.names:
            runs.setdefault(tuple(key.split()), gist.names[key])
        counts.update(runs.keys())
        for stems, text in runs.items():
            spellings.setdefault(stems, Counter())[text] += 1
    commonest = sorted(counts, key=lambda stems: (-counts[stems], len(stems)))[:1]
    shared = [stems for stems, count in counts.items() if count > len(gists) * 2 / 3] or commonest
    return spellings[max(shared, key=len)].most_common(1)[0][0] if shared else key


def _as_title(text: str) -> str:
    text = re.sub(r"\[\[(?:[^\[\]|]*\|)?|\]\]|\]\([^()]*\)|[\[\]`*]|#(?=\w)", "", MARKER.sub("…", text))
    title = clip(" ".join(text.split()).rstrip(".!:#"), _LONGEST_TITLE) or "Untitled"
    return (
        title[0].upper() + title[1:]
        if re.match(r"[^\W\d_]+(?:[ :,'’-]|$)", title) and title.split()[0].islower()
        else title
    )
