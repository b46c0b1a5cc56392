"""Data files whose name says that they hold credentials. Each value in one is a secret, whatever its key."""

from collections.abc import Collection, Iterator

from remind_ls.syntax.conflict_copies import originals
from remind_ls.syntax.file_formats import is_data
from remind_ls.syntax.secrets.detector import SecretShape
from remind_ls.text.patterns import lazy_regex

KIND = "credentials_file"

_WORD = r"(?:credentials?|creds|secrets?|passwords?|passwd|api[-_ ]?keys?|service[-_ ]?account(?:[-_ ]?keys?)?)"
_STAGE = r"(?:dev|development|local|test|testing|stage|staging|prod|production|live|old|new|backup|copy|\d.*|\(.*)"
# Anything may follow these, such as a service, a region or a computer. Not so `secret`, as in `secret-santa`.
_SURE_WORD = r"(?:credentials|creds|secrets|passwords|client[-_ ]?secret|api[-_ ]?keys?|service[-_ ]?account)"
_WORD_BREAK = r"(?:^|[-_. ]|(?-i:(?<=[a-z])(?=[A-Z])))"
# A key or a token is a secret only with a word that says whose, unlike `hotkeys` and `design-tokens`.
_ISSUED = (
    r"(?:(?:access|refresh|auth|oauth|api|bot|github|gmail|google|slack)[-_ ]?tokens?"
    r"|(?:private|secret|access|sa|gcp|aws)[-_ ]?keys?|keyfile)"
)
_NAME = lazy_regex(
    rf"(?i){_WORD_BREAK}(?:{_WORD}(?:[-_ ]+{_STAGE})?\.|{_SURE_WORD}(?:{_WORD_BREAK}|\d))"
    rf"|{_WORD_BREAK}{_ISSUED}(?:[-_ ]+{_STAGE})?\.|^(?:o?auth|token|keys|vault|logins)(?:[-_ ]+{_STAGE})?\."
    r"|(?:credentials|secrets|passwords)\.|-adminsdk-|^bitwarden_export"
    r"|^(?:secret|password|credential)[-_ ](?!santa|polic|rules|reset|schema|types)"
    r"|^token[-_ ](?!colou?r|count|list|map|name|price|schema|stats|type|usage)"
)
_FOLDER = lazy_regex(r"(?i)(?:^|/)\.?(?:credentials|creds|secrets)/")
# As `formats/plain.py` writes data: the dashes of lists, a key if there is one, and then the value.
_LINE = lazy_regex(r"""((?: *+- )*+ *+)((?:"(?:[^"\\]|\\.)*+"|[^"\[{](?:(?!: ).)*?):(?: |$))?(.*)""")


def holds_credentials(path: str) -> bool:
    if not is_data(path):
        return False
    return any(_NAME.search(name.rpartition("/")[2]) or _FOLDER.search(name) for name in (path, *originals(path)))


def values_shape(data: Collection[str], prose: Collection[str]) -> SecretShape:
    """Finds the values in each of these blocks of data, and all of each of these other texts."""

    def find(text: str) -> Iterator[tuple[int, int]]:
        if text in data:
            yield from _values_in(text)
        elif text in prose:
            yield 0, len(text)

    return SecretShape(KIND, ("",), find)


def _values_in(text: str) -> Iterator[tuple[int, int]]:
    offset = 0
    long_value_indent: int | None = None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        if long_value_indent is not None and (not line or indent >= long_value_indent):
            yield offset + indent, offset + len(line)
        else:
            parts = _LINE.fullmatch(line)
            assert parts
            long_value_indent = None
            if parts[3] in ("|", "|-"):
                long_value_indent = parts.end(1) + (2 if parts[2] else 0)
            else:
                yield offset + parts.start(3), offset + len(line)
        offset += len(line) + 1
