"""Find credentials in text, and put a marker in their place."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

MARKER = re.compile("«redacted:[^«»\n]*»")
_LONGEST_SEARCH_SECONDS = 1.0
_ESCAPE = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|[nrt!-/:-@\[-`{-~])")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class Shape(NamedTuple):
    kind: str
    signs: tuple[str, ...]
    """A match holds one of these, which are ASCII, so most text needs no search."""
    find: Callable[[str], Iterator[tuple[int, int]]]


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def _shape(kind: str, signs: str, pattern: str) -> Shape:
    compiled = cache(lambda: re.compile(pattern, re.ASCII))
    return Shape(kind, tuple(signs.split("|")), lambda text: map(re.Match.span, compiled().finditer(text)))


# Not `\b`, which would miss a key in `_emphasis_`. A key that is longer than usual goes whole.
_A = r"(?<![A-Za-z0-9])"
_LOGIN = r"://[^\s:/@]*+:[^\s/]+@[^\s\"'`<>)\]]++"
_PEM = r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
_PEM_LINE = r"^[ \t>]*+[A-Za-z0-9+/=]++[ \t]*+\r?\n"
_SECRET_NAME = r"[A-Z0-9_]*+(?:(?<=TOKEN)|(?<=KEY)|(?<=SECRET)|(?<=PASSWORD))"
_QUOTED = r"\"[^\"\n]++\"?|'[^'\n]++'?|`[^`\s]++`"

BUILT_IN = (
    _shape("aws_access_key", "AKIA|ASIA", rf"{_A}(?:AKIA|ASIA)[A-Z0-9]{{16}}(?![A-Za-z0-9])"),
    _shape("gcp_oauth_client_secret", "GOCSPX-", r"GOCSPX-[\w-]{28,}"),
    _shape("google_api_key", "AIza", rf"{_A}AIza[\w-]{{35,}}"),
    _shape("github_pat", "ghp_|gho_|ghu_|ghs_|ghr_", rf"{_A}gh[pousr]_[A-Za-z0-9]{{36,}}"),
    _shape("github_fine_grained_pat", "github_pat_", r"github_pat_\w{82,}"),
    _shape("gitlab_pat", "glpat-", r"glpat-[\w-]{20,}(?:\.[\w-]++)*"),
    _shape("anthropic_api_key", "sk-ant-", r"sk-ant-[a-z]{3,5}\d\d-[\w-]{32,}"),
    _shape("huggingface_token", "hf_", rf"{_A}hf_[A-Za-z0-9]{{34,}}"),
    _shape("openai_api_key", "T3BlbkFJ", rf"{_A}sk-[\w-]{{10,200}}T3BlbkFJ[\w-]{{10,}}"),
    _shape("stripe_secret_key", "k_live_|k_test_", rf"{_A}[sr]k_(?:live|test)_[A-Za-z0-9]{{24,}}"),
    _shape("stripe_webhook_secret", "whsec_", r"whsec_[A-Za-z0-9+/=]{32,}"),
    # Nearly every text has this sign, and a pattern is searched much faster if it does not start by looking behind.
    _shape("discord_bot_token", ".", r"[MNO](?<![A-Za-z0-9].)[\w-]{23,25}\.[\w-]{6,7}\.[\w-]{27,}"),
    _shape(
        "discord_webhook",
        "/webhooks/",
        r"(?:https?://(?:\w+\.)?)?discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/[\w-]+",
    ),
    _shape("slack_token", "xox", rf"{_A}xox[abcdeoprs]-[A-Za-z0-9-]{{15,}}"),
    _shape("slack_webhook", "hooks.slack.com", r"(?:https?://)?hooks\.slack\.com/services/T\w+/B\w+/\w+"),
    _shape("mailgun_api_key", "key-", rf"{_A}key-[0-9a-f]{{32}}(?![A-Za-z0-9])"),
    _shape("sendgrid_api_key", "SG.", rf"{_A}SG\.[\w-]{{22}}\.[\w-]{{43,}}"),
    _shape("npm_token", "npm_", rf"{_A}npm_[A-Za-z0-9]{{36,}}"),
    _shape("pypi_token", "pypi-AgEI", r"pypi-AgEIcHlwaS5vcmc[\w-]{50,}"),
    _shape("linear_api_key", "lin_api_", r"lin_api_[A-Za-z0-9]{40,}"),
    _shape("jwt", ".eyJ", rf"{_A}eyJ[\w-]{{4,4000}}+\.eyJ[\w-]{{4,}}+\.[\w-]*+"),
    _shape(
        "db_connection_string",
        "@",
        rf"(?i){_A}(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|mssql)(?:\+\w+)?{_LOGIN}",
    ),
    _shape(
        "bearer_auth_header",
        "earer|EARER",
        r"(?i)authorization[\"'`*]*+[ \t]*+[:=][ \t\"'`*]*+bearer\s++[\w.~+/=-]{20,}",
    ),
    _shape("basic_auth_url", "@", rf"(?i){_A}https?{_LOGIN}"),
    # Blank lines can part a key into several blocks, so each of its parts counts too.
    _shape(
        "private_key_block",
        "PRIVATE KEY",
        rf"(?ms)-----BEGIN {_PEM}(?:.*?-----END {_PEM}|(?=\s|\\n).*)|\A(?:{_PEM_LINE})++[ \t>]*-----END {_PEM}",
    ),
    # Pasting can even make a paragraph of each line. Mixed case tells these from a hash in hexadecimal.
    _shape("private_key_block", "", r"\A(?=[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?\Z)(?=.*[a-z])(?=.*[A-Z]).*"),
    _shape(
        "env_secret_assignment",
        "TOKEN|KEY|SECRET|PASSWORD",
        rf"(?<![A-Za-z0-9_]){_SECRET_NAME}(?:\*\*|`)?[ \t]*+=(?!=)[ \t]*+(?:{_QUOTED}|[^\s`\"']++)",
    ),
    # As JSON and YAML write one. Prose has colons too, so the name must be compound and the value no sentence.
    _shape(
        "env_secret_assignment",
        "_TOKEN|_KEY|_SECRET|_PASSWORD",
        rf"(?m)(?<![A-Za-z0-9_])(?=[A-Z0-9]*+_){_SECRET_NAME}(?:\*\*|[`\"'])?:(?:\*\*)?[ \t]*+"
        rf"(?:{_QUOTED}|(?<=[ \t])(?![|>&*][-+]?$)[^\s`\"']++(?=[ \t]*+\r?$|[ \t]++#))",
    ),
)
KINDS = tuple(dict.fromkeys(shape.kind for shape in BUILT_IN))


def custom_shape(kind: str, pattern: str) -> Shape:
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

    return Shape(re.sub(r"[«»\s]", "_", kind), ("",), find)


def find_secrets(text: str, shapes: Sequence[Shape] = BUILT_IN) -> list[Secret]:
    """In order. Matches that overlap become one, of the kind of the earliest, then the longest."""
    found = _matches(text, shapes) + _escaped_matches(text, shapes)
    markers = [marker.span() for marker in MARKER.finditer(text)] if found else []
    secrets: list[Secret] = []
    for secret in sorted(found, key=lambda one: (one.start, -one.end)):
        if secrets and secret.start < secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(secret.end, secrets[-1].end))
        elif not any(start <= secret.start and secret.end <= end for start, end in markers):
            secrets.append(secret)
    return secrets


def suspects(texts: Collection[str], shapes: Sequence[Shape] = BUILT_IN) -> set[str]:
    """Of many texts, all in which `find_secrets` finds something, and few others. Much faster than asking of each."""
    whole = b"\n".join(text.encode("ascii", "replace") for text in texts)  # One emoji would widen a whole `str`.
    found = {text for text in texts if "\\" in text}
    for shape in shapes:
        signed = {text for sign in shape.signs if sign.encode() in whole for text in texts if sign in text}
        found.update([text for text in signed - found if any(shape.find(text))])
    return found


def redact(text: str, shapes: Sequence[Shape] = BUILT_IN) -> str:
    return "".join(shown for shown, _ in _pieces(text, shapes))


def with_secrets_back(new: str, original: str, shapes: Sequence[Shape]) -> str | None:
    """Text that was written from a redacted original, with the true form of each line that it kept.

    None if a marker stands in any other line: guessing could put a secret where it is not seen as one.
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
    return "\n".join(restored)


def _matches(text: str, shapes: Sequence[Shape]) -> list[Secret]:
    return [
        Secret(start, end, shape.kind)
        for shape in shapes
        if any(map(text.__contains__, shape.signs))
        for start, end in shape.find(text)
        if start < end
    ]


def _escaped_matches(text: str, shapes: Sequence[Shape]) -> list[Secret]:
    """Those that show once the backslashes of JSON, YAML or Markdown are read, as any reader would read them."""
    places: list[int] = []
    shifts = [0]

    def read(escape: re.Match[str]) -> str:
        places.append(escape.start() - shifts[-1])
        shifts.append(shifts[-1] + len(code := escape[0][1:]))
        return chr(int(code[1:], 16)) if code[1:] else _CONTROLS.get(code, code)

    plain = _ESCAPE.sub(read, text)
    return [
        Secret(start + shifts[bisect_left(places, start)], end + shifts[bisect_left(places, end)], kind)
        for start, end, kind in (_matches(plain, shapes) if places else ())
    ]


def _pieces(text: str, shapes: Sequence[Shape]) -> Iterator[tuple[str, str]]:
    """The whole text in pieces, each as it is shown and as it is."""
    at = 0
    for start, end, kind in find_secrets(text, shapes):
        yield text[at:start], text[at:start]
        yield f"«redacted:{kind}»", text[start:end]
        at = end
    yield text[at:], text[at:]
