"""A file's bytes to text and back, without losing one of them."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from remind_ls.errors import RemindError
from remind_ls.syntax.text import Text, well_formed

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 8192
_PAGE = re.compile(
    rb"\s*(?:<!--.{0,2000}?-->\s*)?<(?:!doctype|\?xml|html|head|meta|title)\b", re.IGNORECASE | re.DOTALL
)
_META_CHARSET = re.compile(rb"""<meta\s[^<>]{0,200}?charset\s*=\s*["']?([\w-]{1,20})""", re.IGNORECASE)
_LEGACY = re.compile(r"cp(125\d|866|874|932|949|950)|iso8859-\d+|koi8-.|euc_jp|gb18030|mac-\w+")
_UNKNOWN_TO_PYTHON = {"windows-874": "cp874", "windows-31j": "cp932", "x-sjis": "cp932", "iso-8859-8-i": "iso8859-8"}
# Pages that name one of these are written in its successor, as browsers assume.
_SUCCESSORS = {
    "iso8859-1": "cp1252",
    "tis-620": "cp874",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "gb2312": "gb18030",
    "gbk": "gb18030",
}


class BinaryError(RemindError):
    """The bytes are not text."""


class Format(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""
    tail: bytes = b""
    """What is left of a last character that was cut short."""

    @property
    def errors(self) -> str:
        return "surrogatepass" if self.codec.startswith(("utf-16", "utf-32")) else "surrogateescape"

    def encode(self, text: str) -> bytes:
        try:
            return self.mark + text.encode(self.codec, self.errors) + self.tail
        except UnicodeEncodeError as error:
            character = text[error.start]
            raise RemindError(
                f"the file is in {self.codec}, which has no {character!r}; save it as UTF-8 first"
            ) from None


def decode(data: bytes) -> tuple[str, Format]:
    """The text, with undecodable bytes as surrogates, and the format that gives `data` back."""
    mark, codec = next(((mark, codec) for mark, codec in _MARKS if data.startswith(mark)), (b"", ""))
    body = data[len(mark) :]
    codec = codec or _guess_codec(body)
    width = {"utf-16": 2, "utf-32": 4}.get(codec[:6], 1)
    whole = len(body) - len(body) % width
    found = Format(codec, mark, body[whole:])
    try:
        text = body[:whole].decode(codec, found.errors)
    except UnicodeDecodeError:
        raise BinaryError("it is a binary file") from None
    sample = text[:_SAMPLE].rstrip("\0") or text[:_SAMPLE]
    if "\0" in sample and len(_CONTROL.findall(sample)) > max(1, len(sample) // 50):
        raise BinaryError("it is a binary file")
    return text, found


def read_text(data: bytes) -> Text:
    """The text as an editor would show it."""
    return Text.of(well_formed(decode(data)[0]))


def _guess_codec(data: bytes) -> str:
    sample = data[:_SAMPLE]
    if b"\0" in sample:
        # Without a mark, UTF-16 shows as a zero in every other byte of Latin text.
        even, odd = sample[::2].count(0), sample[1::2].count(0)
        if max(even, odd) > len(sample) // 4 and min(even, odd) <= len(sample) // 50:
            return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode()
    except UnicodeDecodeError:
        # Legacy text hardly ever forms a valid sequence, so a few mean UTF-8 with some damage.
        text = data.decode(errors="replace")
        damaged = text.count("\ufffd")
        valid = len(text) - len(text.encode("ascii", "ignore")) - damaged
        return "utf-8" if valid >= damaged else _declared_codec(data) or "cp1252"
    return "utf-8"


def _declared_codec(data: bytes) -> str | None:
    """The legacy encoding that a web page names, if all of it reads so and would be written back the same."""
    if _PAGE.match(data) and (found := _META_CHARSET.search(data, 0, _SAMPLE)):
        with suppress(LookupError, UnicodeError):
            label = found[1].decode().lower()
            name = codecs.lookup(_UNKNOWN_TO_PYTHON.get(label, label)).name
            codec = _SUCCESSORS.get(name, name)
            if _LEGACY.fullmatch(codec) and data.decode(codec).encode(codec) == data:
                return codec
    return None
