"""Entities, written `type:name`, and the ones that a text names without saying so."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from remind_ls.text.patterns import lazy_regex

EntityTypeName = Literal[
    "file", "function", "class", "module", "person", "project", "tool", "subject", "concept", "other"
]
ENTITY_TYPES: tuple[str, ...] = get_args(EntityTypeName)[:-1]
TYPED = rf"(?<![\w:/.@-])({'|'.join(ENTITY_TYPES)}):"
WRITTEN = lazy_regex(rf"{TYPED}(?!//)([\w./@+#-]*[\w+#])")

_MOST_ENTITIES = 12
_CHARACTERS_READ = 4000
_TOOLS = frozenset(
    """airflow ansible argocd aws azure bazel bigquery cassandra celery circleci clickhouse cloudflare cloudfront cmake
    cypress datadog django docker duckdb dynamodb elasticsearch eslint fastapi figma firebase gcp git github gitlab
    golang gradle grafana graphql grpc haproxy heroku istio java javascript jenkins jira jupyter jwt kafka kotlin
    kubernetes linux macos mariadb memcached mongodb mypy mysql neovim nginx node.js nodejs npm numpy oauth okta
    opensearch opentelemetry pagerduty pgbouncer php pnpm postgres postgresql prometheus pydantic pytest python pytorch
    rabbitmq redis s3 sqlalchemy sqlite sqs svelte tensorflow terraform typescript ubuntu vercel vim vite vscode vue
    webpack""".split()  # noqa: SIM905
)
# These are ordinary words too, so they count only with a capital.
_CAPITAL_TOOLS = frozenset(
    """Angular Flask Helm Jest Lambda Maven Obsidian Playwright Rails React Ruff Rust Sentry Slack Snowflake Stripe
    Tailwind Vault""".split()  # noqa: SIM905
)
_NOT_NAMES = frozenset(
    """a action actually after agent ai all also an and answer any assistant before bot bug but caution client context
    customer debug decided decision done each error everybody everyone example fact failed finance fix fixed fixme goal
    he here human i idea important info input issue it its just legal marketing meta my new next nobody note observation
    old one our outcome output plan preference problem question reason remember reminder result sales same security
    server she somebody someone spec status step strategy summary support system task team that the their then there
    these they this tip todo tool update user warning we what when which who whole why you your""".split()  # noqa: SIM905
)
_SUFFIXES = "c|cc|cfg|conf|cpp|cs|css|csv|env|go|h|html|ini|java|jsx?|json|kt|lock|lua|md|php|proto|py|rb|rs|sh|sql"
_WORD = lazy_regex(r"(?<![\w/.-])[A-Za-z]\w*(?:\.js)?(?![\w/]|\.\w)")
_ADDRESS = lazy_regex(r"\w+://\S+|\S+@\S+\.\w+")
_SPEAKER = lazy_regex(r"([A-Z][^\W\d_A-Z]+(?: [A-Z][^\W\d_A-Z]+)?): ")
_PATTERNS = [
    (
        "file",
        lazy_regex(
            rf"(?<![\w/.-])((?:[\w.-]*+/)*+[\w.-]*\w\.(?:{_SUFFIXES}|swift|tf|toml|tsx?|txt|xml|ya?ml))(?![\w(])"
        ),
    ),
    ("function", lazy_regex(r"(?<![\w.])([A-Za-z_][\w.]*+)\(\)")),
    ("class", lazy_regex(r"(?:`|\bclass `?)((?:[A-Z][a-z0-9]++){2,}+)\b")),
    ("class", lazy_regex(r"\b((?:[A-Z][a-z0-9]++)+(?:Client|Controller|Error|Exception|Handler|Manager|Service))\b")),
    ("module", lazy_regex(r"\b[Tt]he `?([a-z][\w-]++)`? (?:module|package)\b")),
    ("project", lazy_regex(r"\b[Pp]roject ([A-Z][\w-]++)")),
    ("person", lazy_regex(r"(?<![\w`])@([A-Za-z][\w-]++)(?![./(])")),
    (
        "person",
        lazy_regex(
            r"\b([A-Z][a-z]++(?: [A-Z][a-z]++)?) (?:said|says|asked|prefers|wants|thinks|suggested|mentioned|agreed"
            r"|approved|reviewed|reviews|owns|likes|dislikes|hates|leads|works (?:at|on|for)|is on call)\b"
        ),
    ),
    ("subject", lazy_regex(r"(?<!\S)#([A-Za-z][\w/-]{2,}+)")),
]


class Named(NamedTuple):
    id: str
    name: str
    """As it was spelled."""


def entity_named(written: str) -> Named | None:
    """None if it has no name. A file's path keeps its case."""
    prefix, colon, name = written.partition(":")
    prefix, name = (prefix.strip().lower() or "subject", name) if colon else ("subject", written)
    name = " ".join(name.split())
    return Named(f"{prefix}:{name if prefix == 'file' else name.lower()}", name) if name else None


def type_of_entity(entity_id: str) -> str:
    prefix = entity_id.partition(":")[0]
    return prefix if prefix in ENTITY_TYPES else "other"


def speaker_of(text: str) -> str:
    """The name in `Name: words`."""
    found = _SPEAKER.match(text)
    return found[1] if found and _is_name(found[1]) else ""


def entities_in(text: str) -> list[Named]:
    """Only what its form leaves little doubt about: a wrong entity misleads more than a missing one."""
    found: dict[str, Named] = {}
    start = text[:_CHARACTERS_READ]
    if "@" in start or "://" in start:
        start = _ADDRESS.sub(" ", start)
    for kind, name in _candidates(start):
        named = entity_named(f"{kind}:{name}")
        if named:
            found.setdefault(name.lower(), named)
    return list(found.values())[:_MOST_ENTITIES]


def _candidates(text: str) -> Iterator[tuple[str, str]]:
    if ":" in text:
        yield from WRITTEN.findall(text)
        speaker = speaker_of(text)
        if speaker:
            yield "person", speaker
    for word in _WORD.findall(text):
        if word.lower() in _TOOLS or word in _CAPITAL_TOOLS:
            yield "tool", word
    for kind, pattern in _PATTERNS:
        for name in pattern.findall(text):
            if kind not in ("person", "module") or _is_name(name):
                yield kind, name


def _is_name(name: str) -> bool:
    return not any(word in _NOT_NAMES or word in _TOOLS for word in name.lower().split())
