"""Tell a secret from what people write in its place: a placeholder, a reference, a type or a sentence."""

import re
from collections.abc import Iterator

from remind_ls.syntax.secrets.names import Strength, strength_of, word_set, words_of

LONGEST_JUDGED = 200
"""Only the start of a longer value is looked at, which keeps the search linear."""

_SHORTEST_KEY = 20
_CLASSES = bytes(ord("w" if bytes([code]).isalnum() or code in b"_-+" else " ") for code in range(256))
_NO_VALUES = word_set(
    "true false yes no on off none null nil undefined empty blank unset unknown n/a na tbd tba todo required optional "
    "str string text int integer number bool boolean bytes object any array list dict map char varchar secretstr "
    "securestring val value valor redacted hidden masked removed omitted encrypted hashed changeme change-me "
    "change_me placeholder example same unchanged changed forgotten expired reset rotated revoked invalid incorrect "
    "wrong missing enabled disabled default auto include omit same-origin inherit read write await new lambda function "
    "bitwarden 1password lastpass keepass keepassxc dashlane keychain vault env ask ok done set pending needed"
)
# A value that opens with one of these tells the reader where the secret is, or what it is for.
_INSTRUCTIONS = word_set(
    "ask see use enter type check contact click call choose provide specify stored kept saved written printed sent "
    "generated must should your same please request paste create select"
)
_SENTENCE_WORDS = _INSTRUCTIONS | word_set(
    "a an the this that these those it its is are was be been has have had do does will can may not never only "
    "in on at to of for from via by with as and or if when where which what who how per under every each all "
    "i you we they he she me us them my our their his her no minimum maximum least characters chars digits long "
    "manager managers policy see below above here there again later soon now today tomorrow yesterday whatever "
    "get look find leave go run open copy option options flag argument parameter switch knows know keeps holds > -> →"
)
_PLACEHOLDER = r"""(?x)
    [\W_]*+\Z | (?i:[x*•.…_-]++)\Z | .{0,16}(?:\.\.\.|…|\*{3}|(?i:[-_]x{3,}+))\Z
  | .*«redacted: | <[^<>]*+>\Z | <[A-Za-z_-]++\Z | <[<%?]
  | \$[{(] | \{[{%] | \#\{ | %\( | %\w++%\Z | %[sdv]\Z | \{[A-Za-z_.!]*+\d?\}
    # A variable. `$unshine` is a password, so a word in small letters must be short, joined, or about a secret.
  | \$(?:[A-Z_][A-Z0-9_]*+|\d|[a-z]{1,3}|(?=.*(?i:[_.:]|pass|pw|token|key|secret|cred|auth|hash|value))[A-Za-z_.:]++)\Z
  | \[\[ | \[[^\]]*+\][(\[] | [\[(][A-Za-z _-]*+[\])]?\Z
  | (?i:(?:[a-z]{2,4}[-_])?(?:(?:insert|enter|paste|put)[-_ ])?(?:your|replace)
        (?:[-_ ]|(?:api|pass|token|key|secret)[a-z]*+\Z))
  | (?i:.*[-_ ]here\Z | my[-_ ]?(?:api[-_ ]?key|(?:access[-_ ]?)?token)\Z)
  | [A-Z][A-Z0-9]*+(?:_[A-Z]++)++\Z(?<=KEY|KEN|RET|ORD|ASS|PWD|LUE)
  | [a-z][a-z0-9+]*+:// | (?:env|file|vault|arn):
  | (?:~|\.\.?)/[\w./-]*+\Z | (?:/[a-z_.][a-z0-9_.-]*+){2,}+/?\Z | [\w./-]+\.(?:pem|key|json|txt|ya?ml|env|md)\Z
"""
_CODE = r"""(?x)
    # A call, an index or a generic type.
    [&*!]?[A-Za-z_$][A-Za-z_]*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+
    (?: !?[(\[](?:[)\]"'$]|[A-Za-z_.]*+(?:[)\]\[(,=]|\Z)|\d++[)\],]|\d{1,3}\Z) | <[A-Za-z&] )
  | [a-z][a-z0-9_]*+(?:\.[A-Za-z_]\w*+)++\( | [a-z][a-z0-9_]*+\([a-z_]*+\)
    # An attribute. Plain words with dots between them could be a password.
  | (?:self|this|args|opts|options|config|cfg|conf|settings|props|req|request|form|data|user|os|process|secrets|var|env)
    \??\.[A-Za-z_]
  | (?=.*(?:[_:>?]|[a-z][A-Z]|\.(?:env|config|settings)\.|(?i:key|token|secret|pass|password|pwd|value)!?\Z))
    [A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]++){2,}+!?\Z
  | [A-Za-z_]++(?:::|->)[A-Za-z_]++\Z
  | [A-Za-z_]\w*+\.[A-Za-z_]*(?i:key|token|secret|password|pass|pwd|auth|value)[}!]?\Z
    # A reference, a symbol, a nested value or a union of types.
  | [&*:@][a-z_]++\Z | &' | [(\[{][(\[{"'] | \([A-Za-z_.]*+[(),:\[] | [A-Za-z]++\|[A-Za-z|]++\Z
"""
# Words with digits that sentences about secrets are full of.
_TERMS = r"""(?xi)
    (?:sha|md|aes|rsa|hs|rs|es|base|utf|oauth|argon|pbkdf|ed|x|wpa|tls|pkcs|fido|rfc|iso|ipv|u?int|gpio|erc|v)
    [-_.\#]?\d++(?:[-.]\d++)*+(?:-?[a-z]++)?\Z
  | \d++(?:[-–+.]\d*+)?-[a-z-]++\Z | \d{4}-\d\d-\d\d | \d++(?:\.\d++)++\Z
"""


def is_placeholder(value: str) -> bool:
    """Whether it stands in for a secret, or says where one is."""
    value = value[:LONGEST_JUDGED].replace("\\", "").strip()
    return value.lower() in _NO_VALUES or re.match(_PLACEHOLDER, value) is not None


def is_code(value: str) -> bool:
    """Whether a value without quotes is a call, an attribute or a type."""
    numbered = re.fullmatch(r"([A-Za-z]+)[(\[](\d+)[)\]]?!*", value)
    if numbered and numbered[1].lower() not in _NO_VALUES and (numbered[1].istitle() or len(numbered[2]) >= 4):
        return False  # `Welcome(2024)`, unlike `String(128)` and `generate(32)`.
    return re.match(_CODE, value[:LONGEST_JUDGED]) is not None and ("(" in value or not looks_random(value))


def is_variable(value: str, name: str, *, in_code: bool) -> bool:
    """As in `password=password` and `password: hashedPassword`. In code, any name of several words is one."""
    if not re.fullmatch(r"[A-Za-z_]{1,60}", value):
        return False
    words = words_of(value)
    own_words = words_of(name)
    if words == own_words[-len(words) :] or (in_code and len(words) > 1):
        return True
    is_made_up = value[0].isupper() or not {"my", "super", "top", "test", "very"}.isdisjoint(words)
    return len(words) > 1 and words[-1:] == own_words[-1:] and not is_made_up


def is_adjective(word: str) -> bool:
    """Whether it may end a sentence such as `The password is mandatory`."""
    endings = ("ed", "en", "ing", "ble", "ive", "ant", "ent", "al", "y", "ic", "ous", "ful", "less", "ure", "ect", "er")
    return len(word) < 6 or word.lower().endswith((*endings, "ong", "ate", "ique", "own", "ple", "plex", "dom", "ere"))


def is_status(word: str) -> bool:
    """Whether it says how things stand with a key that a machine issues, as `short-lived` does."""
    return re.fullmatch(r"[A-Za-z][a-z-]+(?:ed|ing|ble)|[Ff]ree|[Oo]paque", word) is not None


def has_key_like_word(text: str) -> bool:
    """Whether it has a word as long as the shortest key, that is more than small words with hyphens between them."""
    classes = text.encode("ascii", "replace").translate(_CLASSES)
    start = classes.find(b"w" * _SHORTEST_KEY)
    while start >= 0:
        end = (classes.find(b" ", start) + 1) or len(text)
        if re.compile(r"[A-Z0-9]|[a-z]{15}").search(text, start, end):
            return True
        start = classes.find(b"w" * _SHORTEST_KEY, end)
    return False


def looks_random(value: str) -> bool:
    """Whether it is long, and has a part that is not made of words."""
    value = value[:LONGEST_JUDGED]
    if len(value) < 16 or " " in value:
        return False
    for run in re.findall(r"[A-Za-z0-9]{8,}", value):
        in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}|(?<=[a-z]{3})[A-Z][a-z]{2}|[A-Z]{3,}(?![a-z])", run)))
        digits = sum(map(str.isdigit, run))
        if (digits >= 3 and len(run) >= 12) or (in_words < 0.7 * len(run) and not run.isdigit()):
            return True
        if len(run) >= 24 and (digits or run.islower() or run.isupper()):
            return True
    return False


def random_runs(text: str) -> Iterator[tuple[int, int]]:
    """Base64 has words' letters in no order. A hash has one case, and a path or a name has runs of small letters."""
    for found in re.finditer(r"[A-Za-z0-9+/]{40,}+={0,2}", text):
        run = found[0]
        in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}|[0-9a-f]{12,}|[0-9A-F]{12,}|/", run)))
        if in_words < 0.7 * len(run) and not run.isupper() and not run.islower():
            yield found.span()


def looks_chosen(value: str) -> bool:
    """Whether it mixes letters with digits or signs, as a password does and a word does not."""
    value = value[:LONGEST_JUDGED]
    if len(value) < 6 or " " in value or re.match(_TERMS, value) or _is_list_of_terms(value):
        return False
    is_mixed = re.search(r"[A-Za-z]", value) and re.search(r"\d|\w[!@#$%^&*]+\w", value)
    return bool(is_mixed) and not re.fullmatch(r"[\w.+-]+@[\w-]+\.[a-z.]+", value)


def _is_list_of_terms(value: str) -> bool:
    """Such as `OAuth2/OIDC`."""
    parts = re.split(r"[/+]", value)
    return len(parts) > 1 and all(part.isalpha() or (len(part) <= 8 and re.match(_TERMS, part)) for part in parts)


def _is_unspaced_prose(value: str) -> bool:
    """Chinese and Japanese have no spaces, so a request, or more characters than an idiom has, make a sentence."""
    characters = re.findall(r"[\u3040-\u30ff\u4e00-\u9fff]", value)
    is_prose = len(characters) > 4 or value.startswith(("请", "請", "见", "見", "问", "問"))
    return is_prose and not re.search(r"[!-~]{4}", value)


def is_sentence(phrase: str) -> bool:
    """Whether several words without quotes read as prose and not as a passphrase."""
    words = [word.strip(".,:;!?*_`'\"") for word in phrase[:LONGEST_JUDGED].lower().split()]
    if len(words) > 8 or words[0] in _NO_VALUES or words[0].endswith(("ed", "ly")) or is_instruction(phrase):
        return True
    return not _SENTENCE_WORDS.isdisjoint(words) or not _NO_VALUES.isdisjoint(words[-1:])


def is_secret(value: str, strength: Strength, *, quoted: bool = False) -> bool:
    """Whether a value is a secret under a name of this strength."""
    if not strength or is_placeholder(value) or (not quoted and is_code(value)):
        return False
    if strength is Strength.FAINT:
        return looks_random(value)
    if strength is Strength.WEAK:
        return looks_chosen(value) or looks_random(value)
    if " " in value.strip():
        return not (is_instruction(value) if quoted else is_sentence(value))
    if quoted:
        return not (value.isalpha() and value.istitle() and strength_of(value))  # The label of a form's field.
    return value.lower() not in _SENTENCE_WORDS and not _is_unspaced_prose(value)


def is_instruction(phrase: str) -> bool:
    """Whether several words say where a secret is or what it is for, which they may do even in quotes."""
    words = phrase[:LONGEST_JUDGED].lower().split()
    if any(map(looks_chosen, words)):
        return False
    is_about_itself = not {"password", "key", "token", "passphrase"}.isdisjoint(word.rstrip(".:?") for word in words)
    return words[0] in _INSTRUCTIONS or is_about_itself or (words[0] in ("in", "from") and len(words) <= 4)
