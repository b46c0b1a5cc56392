"""Tell from a name, in any spelling, whether what it names is a secret."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache


class Strength(IntEnum):
    """How surely a name stands for a secret. The surer it is, the less its value has to look like one."""

    NONE = 0
    FAINT = 1
    """Such as `key`: only a long random value is a secret."""
    WEAK = 2
    """Such as `token`: a value that is no plain word is a secret."""
    STRONG = 3
    """Such as `api_key`: any one word is a secret."""
    PASSWORD = 4
    """A few words can be one too."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TRANSLATIONS = (
    *("passwort", "kennwort", "wachtwoord", "contraseña", "senha", "mot de passe", "lösenord", "hasło"),
    *("passord", "salasana", "adgangskode", "heslo", "şifre", "jelszó"),
    *("пароль", "密码", "密碼", "パスワード", "비밀번호"),
)
AMBIGUOUS_PASSWORDS = ("clave", "parola", "mdp")
"""These also mean a key idea, a word and a Markov decision process."""
_LOCKS = ("door", "access", "gate", "alarm")
# Every name of a secret holds one of these stems. What must follow a stem keeps common words out.
_STEMS = dict.fromkeys(("pass", "pw", "psk", "psw", "secret", "token", "key", "sessionid"), "") | {
    "_pat": "(?![a-z])",
    "pin": "(?:code|number)?(?![a-z])",
    "cred": "(?:ential|s)",
    "auth": "(?![a-z])",
    "sig": "(?:nature)?(?![a-z])",
    **dict.fromkeys(("p/w", "totp", *AMBIGUOUS_PASSWORDS), "(?![a-z])"),
    **dict.fromkeys(_LOCKS, "[ _-]?code(?![a-z])"),
}
_ALL_STEMS = _STEMS | dict.fromkeys(_TRANSLATIONS, "")
STEMS = tuple(_ALL_STEMS)
_ASCII_STEMS = {stem: rest for stem, rest in _ALL_STEMS.items() if stem.isascii()}
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
LONGEST_NAME = 80

_PASSWORDS = ("password", "passwd", "passphrase", "passcode")
_SHORT_PASSWORDS = word_set("pass pwd pw psk psw pswd pword passw passwrd passkey")
# Names that are often written as one word.
_JOINED = (
    r"(api|access|secret|private|auth|app|client|master|license|licence|account|session|refresh|bot|preshared)"
    r"(key|token|secret)$|(db|user|admin|root|require|store|key|smtp|ssh|ftp|mysql|bind|proxy)(pass|pwd|pw)$"
)
_SECRET_KEYS = word_set(
    "api access secret private priv auth app application client master license licence account encryption signing "
    "shared preshared subscription consumer admin service deploy recovery product activation wifi wpa hmac jwt aes"
)
_SECRET_TOKENS = word_set(
    "api access secret private auth oauth app client session refresh bot bearer personal security admin service "
    "deploy github gitlab gh slack npm vault"
)
_HARMLESS_QUALIFIERS = word_set(
    "public pub publishable primary foreign sort partition cache idempotency unique object row hot shortcut lookup "
    "cite citation page next continuation cancel cancellation eos bos pad unk first second last render no "
    "design color colour css theme"
)
DESCRIPTIONS = word_set(
    "file files filename path dir url uri endpoint host hostname server port name names id ids type types kind length "
    "len size min max count limit policy field label hint prompt placeholder pattern regex format env var variable "
    "ref arn header prefix command cmd manager method mode provider algorithm expiry expires expiration ttl timeout "
    "lifetime age version enabled required description title user username login email region scope scopes "
    "created updated changed date rotation strength example default source target driver environment note notes"
)
"""`password_file` and `token_url` say something about a secret, and are none."""
_COLLECTIONS = {
    "passwords": Strength.STRONG,
    "secrets": Strength.STRONG,
    "credentials": Strength.WEAK,
    "creds": Strength.WEAK,
    "tokens": Strength.FAINT,
    "keys": Strength.FAINT,
}


def candidate_names(text: str) -> Iterator[tuple[int, int]]:
    """Where a name stands that may be that of a secret. In `Wifi password` that is the last word alone."""
    lowered = text.replace("İ", "I").lower()  # The one letter whose small form is longer.
    stems = _ASCII_STEMS if lowered.isascii() else _ALL_STEMS
    # A search for each stem that is there is many times faster than one search for any of them.
    present = [stem for stem in stems if stem in lowered]
    if not present:
        return
    matches = [found for stem in present for found in re.finditer(f"{stem}{stems[stem]}[a-z0-9_.-]*+", lowered)]
    reached = 0
    for found in sorted(matches, key=re.Match.start):
        if found.end() <= reached:
            continue
        before = lowered[max(reached, found.start() - LONGEST_NAME) : found.start()]
        start = found.start() - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        reached = found.end()
        yield start, found.start() + len(found[0].rstrip("_.-"))


def names_a_secret(caption: str) -> bool:
    """Whether a heading, a label or a cell of a header ends in such a name. `Key features` does not."""
    ending = re.compile(r"[^\w|\t(]*+(?:[|\t(]|for |\Z)")
    return any(
        strength_of(caption[start:end][-LONGEST_NAME:]) and ending.match(caption, end)
        for start, end in candidate_names(caption)
    )


def words_of(name: str) -> list[str]:
    """`DB_PASS`, `dbPass` and `db-pass2` all have the words `db` and `pass`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def is_pin(name: str) -> bool:
    """As `PIN`, `card_pin`, `pinCode` and `door code` are. A bare number can be the secret of such a name."""
    ending = rf"(?:^| )(?:pin ?(?:code|number)?|totp|(?:{'|'.join(_LOCKS)}) ?code)$"
    return re.search(ending, " ".join(words_of(name))) is not None


def is_collection(name: str) -> bool:
    return name.lower().endswith(tuple(_COLLECTIONS))


@lru_cache(maxsize=1024)
def strength_of(name: str) -> Strength:
    if "«redacted:" in name:
        return Strength.NONE
    if name.lower().rstrip("0123456789").endswith(_TRANSLATIONS) or name.lower() == "p/w":
        return Strength.STRONG
    if is_pin(name) or name.lower() in AMBIGUOUS_PASSWORDS:
        return Strength.WEAK
    words = words_of(name)
    if re.search(r"(?i)pass ?(?:word|phrase|code)$", name):
        words.append("password")  # However it is capitalised.
    for index in reversed(range(len(words))):
        strength = _word_strength(words[index], words[index - 1] if index else "")
        suffixes = words[index + 1 :]
        if strength and not suffixes:
            return strength
        if strength and DESCRIPTIONS.isdisjoint(suffixes):  # As in `password_prod` and `SECRET_KEY_BASE`.
            return Strength.WEAK if strength >= Strength.STRONG else Strength.FAINT
    return Strength.NONE


def _word_strength(word: str, qualifier: str) -> Strength:
    if word.endswith(_PASSWORDS):
        return Strength.PASSWORD
    joined = re.search(_JOINED, word)
    if joined:
        qualifier, word = joined[1] or joined[3], joined[2] or joined[4]
    if word in _COLLECTIONS:
        is_secret = qualifier in _SECRET_KEYS or qualifier in _SECRET_TOKENS
        return Strength.STRONG if is_secret else _COLLECTIONS[word]
    if word in _SHORT_PASSWORDS or word.endswith("secret"):
        return Strength.STRONG if qualifier and qualifier not in _HARMLESS_QUALIFIERS else Strength.WEAK
    if qualifier in _HARMLESS_QUALIFIERS:
        return Strength.NONE
    if word == "key":
        return Strength.STRONG if qualifier in _SECRET_KEYS else Strength.FAINT
    if word.endswith("token"):
        return Strength.STRONG if qualifier in _SECRET_TOKENS else Strength.WEAK
    if word in ("credential", "auth", "masterauth", "pin") or (word == "pat" and qualifier):
        return Strength.WEAK
    return Strength.FAINT if word in ("sig", "signature", "sessionid") else Strength.NONE
