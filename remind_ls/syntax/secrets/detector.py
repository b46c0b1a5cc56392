"""Find credentials in text, and put a marker in their place."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from remind_ls.syntax.secrets import logins
from remind_ls.syntax.secrets.assignments import environment_secrets, named_secrets
from remind_ls.syntax.secrets.columns import column_secrets
from remind_ls.syntax.secrets.names import candidate_names
from remind_ls.syntax.secrets.prefixes import prefixed_keys
from remind_ls.syntax.secrets.values import has_key_like_word
from remind_ls.text.patterns import lazy_regex

MARKER = lazy_regex("«redacted:[^«»\n]*»")
_LONGEST_SEARCH_SECONDS = 1.0
_ESCAPE = lazy_regex(r"\\(?:u[0-9A-Fa-f]{4}|[nrt!-/:-@\[-`{-~])|%(?i:3[ADF]|2[6F]|40)|&(?:nbsp|#160);")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class SecretShape(NamedTuple):
    kind: str
    signs: tuple[str, ...]
    """A match holds one of these, which are ASCII, so most text needs no search."""
    find: Callable[[str], Iterator[tuple[int, int]]]
    is_key: bool = False
    """Whether a match has a long word in it. One look for such a word then serves for all those shapes."""


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def _shape(kind: str, signs: str, pattern: str) -> SecretShape:
    compiled = cache(lambda: re.compile(pattern, re.ASCII))
    return SecretShape(kind, tuple(signs.split("|")), lambda text: map(re.Match.span, compiled().finditer(text)))


def _key(kind: str, signs: str, pattern: str) -> SecretShape:
    return _shape(kind, signs, pattern)._replace(is_key=True)


def _by_name(text: str) -> Iterator[tuple[int, int]]:
    if any(candidate_names(text)):  # Few texts have one, so the others are read once and not twice.
        yield from named_secrets(text)
        yield from column_secrets(text)


# Not `\b`, which would miss a key in `_emphasis_`. A key that is longer than usual goes whole.
_A = r"(?<![A-Za-z0-9])"
_PEM = r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
_PEM_LINE = r"^[ \t>]*+[A-Za-z0-9+/=]++[ \t]*+\r?\n"

BY_NAME = (SecretShape("password", ("",), _by_name),)
"""The shapes in which a name on one line can give away a secret on another."""
BUILT_IN = (
    _key("aws_access_key", "AKIA|ASIA", rf"{_A}(?:AKIA|ASIA)[A-Z0-9]{{16}}(?![A-Za-z0-9])"),
    _key("gcp_oauth_client_secret", "GOCSPX-", r"GOCSPX-[\w-]{28,}"),
    _key("google_api_key", "AIza", rf"{_A}AIza[\w-]{{35,}}"),
    _key("github_pat", "ghp_|gho_|ghu_|ghs_|ghr_", rf"{_A}gh[pousr]_[A-Za-z0-9]{{36,}}"),
    _key("github_fine_grained_pat", "github_pat_", r"github_pat_\w{82,}"),
    _key("gitlab_pat", "glpat-", r"glpat-[\w-]{20,}(?:\.[\w-]++)*"),
    _key("anthropic_api_key", "sk-ant-", r"sk-ant-[a-z]{3,5}\d\d-[\w-]{32,}"),
    _key("huggingface_token", "hf_", rf"{_A}hf_[A-Za-z0-9]{{34,}}"),
    _key("openai_api_key", "T3BlbkFJ", rf"{_A}sk-[\w-]{{10,200}}T3BlbkFJ[\w-]{{10,}}"),
    _key("stripe_secret_key", "k_live_|k_test_|k_prod_", rf"{_A}[sr]k_(?:live|test|prod)_[A-Za-z0-9]{{24,}}"),
    _key("stripe_webhook_secret", "whsec_", r"whsec_[A-Za-z0-9+/=]{32,}"),
    # Nearly every text has this sign, and a pattern is searched much faster if it does not start by looking behind.
    _key("discord_bot_token", ".", r"[MNO](?<![A-Za-z0-9].)[\w-]{23,25}\.[\w-]{6,7}\.[\w-]{27,}"),
    _shape(
        "discord_webhook",
        "/webhooks/",
        r"(?:https?://(?:\w+\.)?)?discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/[\w-]+",
    ),
    _shape("slack_token", "xox", rf"{_A}xox[abcdeoprs]-[A-Za-z0-9-]{{15,}}"),
    _shape("slack_webhook", "hooks.slack.com", r"(?:https?://)?hooks\.slack\.com/\w+/T\w+(?:/\w+){2,}"),
    _key("mailgun_api_key", "key-", rf"{_A}key-[0-9a-f]{{32}}(?![A-Za-z0-9])"),
    _key("sendgrid_api_key", "SG.", rf"{_A}SG\.[\w-]{{22}}\.[\w-]{{43,}}"),
    _key("npm_token", "npm_", rf"{_A}npm_[A-Za-z0-9]{{36,}}"),
    _key("pypi_token", "pypi-AgEI", r"pypi-AgEIcHlwaS5vcmc[\w-]{50,}"),
    _key("linear_api_key", "lin_api_", r"lin_api_[A-Za-z0-9]{40,}"),
    _shape("jwt", ".eyJ", rf"{_A}eyJ[\w-]{{4,4000}}+\.eyJ[\w-]{{4,}}+\.[\w-]*+"),
    SecretShape("db_connection_string", ("@",), logins.database_addresses),
    SecretShape("bearer_auth_header", ("earer", "EARER"), logins.bearer_headers),
    SecretShape("basic_auth_url", ("@",), logins.other_addresses),
    # Blank lines can part a key into several blocks, so each of its parts counts too.
    _shape(
        "private_key_block",
        "PRIVATE KEY",
        rf"(?ms)-----BEGIN {_PEM}(?:.*?-----END {_PEM}|(?=\s|\\n).*)|\A(?:{_PEM_LINE})++[ \t>]*-----END {_PEM}",
    ),
    # Pasting can even make a paragraph of each line. Mixed case tells these from a hash in hexadecimal.
    _shape("private_key_block", "", r"\A(?=[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?\Z)(?=.*[a-z])(?=.*[A-Z]).*"),
    SecretShape("env_secret_assignment", ("TOKEN", "KEY", "SECRET", "PASSWORD"), environment_secrets),
    SecretShape("api_key", ("",), prefixed_keys, is_key=True),
    _key("api_key", ":AA", r"(?<!\d)\d{8,10}:AA[\w-]{32,}"),  # Telegram
    _key("api_key", "Q~", r"(?<![\w~.-])[\w~.]{3}\dQ~[\w~.-]{31,}"),  # Microsoft Entra
    _key("api_key", ".atlasv1.", rf"{_A}[A-Za-z0-9]{{14}}\.atlasv1\.[\w=-]{{60,}}"),  # Terraform
    SecretShape("auth_header", ("uthorization", "UTHORIZATION", "Bearer ", "ookie", "OOKIE"), logins.header_secrets),
    SecretShape("auth_header", ("igest", "nonce="), logins.digest_responses),
    SecretShape("password", ("@",), logins.bare_logins),
    *BY_NAME,
    SecretShape("password", ("stringData:", "kind: Secret", "data:\n"), logins.manifest_secrets),
    SecretShape("password", logins.COMMAND_SIGNS, logins.command_secrets),
    SecretShape(
        "password",
        ("seed", "Seed", "SEED", "ecovery", "ECOVERY", "ackup", "nemonic", "NEMONIC"),
        logins.recovery_secrets,
    ),
    _shape("db_connection_string", "jdbc:oracle:", r"jdbc:oracle:\w++:\w++/[^\s@]{1,200}+@[^\s\"'`<>]++"),
)
KINDS = tuple(dict.fromkeys(shape.kind for shape in BUILT_IN))


def custom_shape(kind: str, pattern: str) -> SecretShape:
    """Raises ValueError for a bad pattern. One that runs too long hides the rest of the text."""
    import regex

    try:
        compiled = regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"a list of valid regular expressions ({kind}: {error})") from None

    def find(text: str) -> Iterator[tuple[int, int]]:
        reached = 0
        try:
            for found in compiled.finditer(text, timeout=_LONGEST_SEARCH_SECONDS):
                reached = found.end()
                yield found.span()
        except TimeoutError:
            yield reached, len(text)

    return SecretShape(re.sub(r"[«»\s]", "_", kind), ("",), find)


def find_secrets(text: str, shapes: Sequence[SecretShape] = BUILT_IN) -> list[Secret]:
    """In order. Matches that overlap become one, of the kind of the earliest, the longest, the most exact."""
    found = _matches(text, shapes) + _escaped_matches(text, shapes)
    markers = [marker.span() for marker in MARKER.finditer(text)] if found else []
    secrets: list[Secret] = []
    for secret in sorted(found, key=lambda secret: (secret.start, -secret.end, secret.kind == "password")):
        if secrets and secret.start < secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(secret.end, secrets[-1].end))
        elif not _is_within(secret, markers):
            secrets.append(secret)
    return secrets


def suspects(texts: Collection[str], shapes: Sequence[SecretShape] = BUILT_IN) -> set[str]:
    """Of many texts, all in which `find_secrets` finds something, and few others. Much faster than asking of each."""
    whole = b"\n".join(text.encode("ascii", "replace") for text in texts)  # One emoji would widen a whole `str`.
    with_long_words = list(filter(has_key_like_word, texts))
    found = {text for text in texts if "\\" in text or (("%" in text or "&" in text) and _ESCAPE.search(text))}
    for shape in shapes:
        if shape.is_key:
            signed = {text for sign in shape.signs for text in with_long_words if sign in text}
        else:
            signed = {text for sign in shape.signs if sign.encode() in whole for text in texts if sign in text}
        found.update([text for text in signed - found if any(shape.find(text))])
    return found


def redact(text: str, shapes: Sequence[SecretShape] = BUILT_IN) -> str:
    return "".join(shown for shown, _ in _pieces(text, shapes))


def with_secrets_back(new: str, original: str, shapes: Sequence[SecretShape]) -> str | None:
    """Text that was written from a redacted original, with the true form of each line that it kept.

    None if a marker stands in any other line, or if a secret would come back where it is not seen as one.
    """
    lines = [("", "")]
    for shown, true in _pieces(original, shapes):
        first, *rest = [(line, line) for line in shown.split("\n")] if shown == true else [(shown, true)]
        lines[-1:] = [(lines[-1][0] + first[0], lines[-1][1] + first[1]), *rest]
    hidden: dict[str, list[str]] = {}
    for shown, true in lines:
        if shown != true:
            hidden.setdefault(shown, []).append(true)
    written = new.split("\n")
    if any(len(set(true)) > 1 and written.count(shown) not in (0, len(true)) for shown, true in hidden.items()):
        return None
    restored = []
    for line in written:
        if line in hidden:
            restored.append(hidden[line].pop(0) if len(hidden[line]) > 1 else hidden[line][0])
        elif hidden and MARKER.search(line) and (line, line) not in lines:
            return None
        else:
            restored.append(line)
    result = "\n".join(restored)
    # A row is known to hold a password only by its table's header, which the new text may have changed.
    were_named = set(original.split("\n")) - set(redact(original, BY_NAME).split("\n")) - set(written)
    is_exposed = not were_named.isdisjoint(redact(result, BY_NAME).split("\n"))
    return None if is_exposed or redact(result, shapes) != redact(new, shapes) else result


def _is_within(secret: Secret, markers: list[tuple[int, int]]) -> bool:
    before = bisect_left(markers, (secret.start + 1, 0))
    return before > 0 and secret.end <= markers[before - 1][1]


def _matches(text: str, shapes: Sequence[SecretShape]) -> list[Secret]:
    may_hold_key = has_key_like_word(text)
    return [
        Secret(start, end, shape.kind)
        for shape in shapes
        if (may_hold_key or not shape.is_key) and any(map(text.__contains__, shape.signs))
        for start, end in shape.find(text)
        if start < end
    ]


def _escaped_matches(text: str, shapes: Sequence[SecretShape]) -> list[Secret]:
    """Those that show once the escapes of JSON, YAML, Markdown, a URL or HTML are read, as any reader would."""
    places: list[int] = []
    shifts = [0]

    def read(escape: re.Match[str]) -> str:
        places.append(escape.start() - shifts[-1])
        shifts.append(shifts[-1] + len(code := escape[0][1:]))
        if escape[0].startswith("&"):
            return " "
        if escape[0].startswith("%"):
            return chr(int(code, 16))
        return chr(int(code[1:], 16)) if code[1:] else _CONTROLS.get(code, code)

    plain = _ESCAPE.sub(read, text)
    return [
        Secret(start + shifts[bisect_left(places, start)], end + shifts[bisect_left(places, end)], kind)
        for start, end, kind in (_matches(plain, shapes) if places else ())
    ]


def _pieces(text: str, shapes: Sequence[SecretShape]) -> Iterator[tuple[str, str]]:
    """The whole text in pieces, each as it is shown and as it is."""
    at = 0
    for start, end, kind in find_secrets(text, shapes):
        yield text[at:start], text[at:start]
        yield f"«redacted:{kind}»", text[start:end]
        at = end
    yield text[at:], text[at:]
