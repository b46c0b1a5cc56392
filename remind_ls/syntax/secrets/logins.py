"""Find the secrets that their place gives away: in an address, in an HTTP header or on a command line."""

import re
from collections.abc import Iterator

from remind_ls.syntax.secrets.assignments import read_value, whole
from remind_ls.syntax.secrets.names import Strength, word_set
from remind_ls.syntax.secrets.values import is_placeholder, is_secret, looks_chosen, looks_random

Span = tuple[int, int]

_DATABASES = r"(?i)(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|mssql)(?:\+\w+)?\Z"
# A password may hold `@`, and `/` too where it cannot be taken for a port and a path.
_LOGIN = (
    r"://(?:[^\s:/?\[]{0,200}+:(?!\d{1,5}+(?:[?#][\w-]++=|[)\]>][,.;]))"  # Not a port, with a query or a link's end.
    r"(?P<password>[^\s/]+|(?!\d*+/|[$<{])[^\s@\"'<>()\]]{1,100}+)|(?P<token>[\w-]{20,}+))"
    r"@[^\s\"'`<>)\]]++"
)
# With no scheme. A label before an email address and a package before its version have the same form.
_BARE_LOGIN = (
    r"(?<![\w/:@.%+-])(?P<user>[A-Za-z_][\w.-]{0,63}+):(?P<password>[^\s/:@\"'`<>()\[\]]{1,100}+)@"
    r"(?:(?P<server>(?:\d{1,3}(?:\.\d{1,3}){3}|localhost|[A-Za-z][\w.-]{0,200}+:\d{2,5})\b)"
    r"|(?!(?:v\d+|sha\d+|latest|next|main|master)\b)[A-Za-z])"
)
_NO_USERS = word_set(
    "mailto mail email e-mail from to cc bcc reply-to contact author owner assignee id acct sip sips xmpp im "
    "ssh sftp scp host server npm jsr pkg github"
)
_AUTHORIZATION = (
    r"(?i)authorization[\"'`*\]]*+[ \t]*+(?:=>|[:=,|])[ \t\"'`*]*+"
    r"(?:(?P<scheme>basic|bearer|token|bot|apikey|api-key|key|ssws|negotiate|ntlm|oauth)[ \t]++"
    r"|[a-z-]{2,30}+[ ](?=[\w.~+/=:|-]{8}))?+"  # A service's own scheme.
    r"(?P<value>[\w.~+/=:|-]++)"
)
_ARGUMENTS = r"\b(?:[^\n|;&]|(?<=\\)\n){0,300}?[ \t]"
# The password is the last word that is no option. A sentence about the command goes on after that word.
_NET_USE = (
    r"(?i)net[ ]use[ ](?:[a-z]:[ ]|\*[ ])?(?:\"\\[^\"\n]{1,200}+\"|\\[^\s`]{1,200}+)(?:[ ]/[^\s`]{1,200}+){0,4}+[ ]"
    r"(?=[\"']|\S{1,200}?(?:[ ]/|`|[ ]*+(?:\r?\n|\Z)))(?!/)"
)
# For each program, what comes right before the password.
_COMMANDS = {
    "mysql": rf"mysql(?:dump|admin|import)?{_ARGUMENTS}-p(?=\S)",
    "mariadb": rf"mariadb{_ARGUMENTS}-p(?=\S)",
    "sshpass": r"sshpass[ ]++-p[ ]*+",
    "redis-cli": rf"redis-cli{_ARGUMENTS}-a[ ]++",
    "mongo": rf"mongo(?:sh|dump|restore|export|import)?[ ](?=-|mongodb)(?:-p[ ]++|.{_ARGUMENTS[2:]}-p[ ]++)",
    " login ": rf"(?:docker|podman|az|oc|cf|registry)[ ]login{_ARGUMENTS}-p[ ]++",
    "sqlcmd": rf"sqlcmd{_ARGUMENTS}-P[ ]*+",
    "mosquitto_": rf"mosquitto_[ps]ub{_ARGUMENTS}-P[ ]++",
    "ldap": rf"ldap(?:search|add|modify|delete){_ARGUMENTS}-w[ ]++",
    "zip ": rf"(?:un)?zip{_ARGUMENTS}-P[ ]++",
    "7z": rf"7za?{_ARGUMENTS}-p(?=\S)",
    "smbclient": rf"smbclient{_ARGUMENTS}-U[ ]?[^\s%]{{1,100}}+%",
    "lftp": rf"lftp{_ARGUMENTS}-u[ ]?[^\s,]{{1,100}}+,",
    **dict.fromkeys(("et use ", "NET USE "), _NET_USE),
    "WIFI:": r"WIFI:(?:[A-Z]:[^;\n]{0,80}+;){0,4}?P:",
    "htpasswd": r"htpasswd[ ]-[a-zA-Z]{0,4}b[a-zA-Z]{0,4}[ ]\S{1,200}+[ ]\S{1,200}+[ ]",
    "openssl": rf"openssl{_ARGUMENTS}-(?:k[ ]|pass(?:in|out)?[ ]pass:)",
    "curl": rf"curl{_ARGUMENTS}(?:-[a-zA-Z]{{0,3}}[uU][ ]*+|--(?:proxy-)?user[ =])[\"']?[^\s:\"']{{0,100}}+:",
    "ConvertTo-SecureString": r"ConvertTo-SecureString[ ](?:-String[ ])?(?=[\"'])",
    "sudo -S": r"echo[ ](?=\S{1,200}+[ ]?\|[ ]?sudo[ ]-S)",
    "chpasswd": r"echo[ ][\"']?\w{1,40}+:(?=\S{1,200}+[ ]?\|[ ]?(?:sudo[ ])?chpasswd)",
    "IDENTIFIED": r"IDENTIFIED(?:[ ]WITH[ ]\w++)?[ ]BY[ ]",
    "identified by '": r"identified[ ]by[ ](?=')",
}
# A user and a password side by side: under a label, in a call, in Go's address of a database, and in `.pgpass`.
_PAIRS = {
    "ogin": r"(?i)login[*:]{1,3}[ ]`?[\w.@-]{1,80}+`?(?:[ ]?/[ ]?|:)",
    " / ": r"(?i)cred(?:ential)?s[*:]{1,3}[ ]`?[\w.@-]{1,80}+`?[ ]/[ ]",
    "uth": r"uth[ ]?=?[ ]?\([\"'][^\"'\n]{1,80}+[\"'],[ ]?",
    ":5432:": r":5432:[\w*-]++:[\w*-]++:",
}
# In a YAML file a long `data` is a block of its own, apart from its `kind`. All its values are then in Base64.
_BASE64_DATA = r"""data:(?:\n[ ]++[\w.-]++:[ ]"?(?![a-z]++$|\d++$)(?:[A-Za-z0-9+/=]{4})++"?$){5,}+"""
COMMAND_SIGNS = (
    *(" -", " / ", "ogin", "uth=", "uth =", "uth(", ":5432:", "@tcp("),
    *("-Secure", " BY ", "by '", "chpasswd", "WIFI:", "et use ", "NET USE "),
)


def database_addresses(text: str) -> Iterator[Span]:
    return (span for scheme, span in _addresses(text) if re.match(_DATABASES, scheme))


def other_addresses(text: str) -> Iterator[Span]:
    return (span for scheme, span in _addresses(text) if not re.match(_DATABASES, scheme))


def bare_logins(text: str) -> Iterator[Span]:
    """The password of `user:password@host`. A plain word is one only before a host that takes no email."""
    for found in re.finditer(_BARE_LOGIN, text):
        strength = Strength.STRONG if found["server"] else Strength.WEAK
        if found["user"].lower() not in _NO_USERS and is_secret(found["password"], strength):
            yield found.span("password")


def digest_responses(text: str) -> Iterator[Span]:
    """The hash in a Digest header, from which the password can be guessed."""
    return (found.span(1) for found in re.finditer(r"(?i)\bresponse=[\"']?([0-9a-f]{32,}+)", text))


def header_secrets(text: str) -> Iterator[Span]:
    """But for an `Authorization` header with a long bearer token, which is a kind of its own."""
    for found in re.finditer(_AUTHORIZATION, text):
        value = found["value"].rstrip(".:")
        scheme = (found["scheme"] or "").lower()
        is_base64 = scheme == "basic" and len(value) >= 4 and not (value.isalpha() and _is_plain_case(value))
        is_word_token = scheme == "bearer" and len(value) >= 8 and is_secret(value, Strength.STRONG)
        is_word_token = is_word_token and not re.search(r"(?i)token|auth|header|scheme|cred", value)
        is_own_kind = scheme == "bearer" and len(value) >= 20
        if (
            not is_own_kind
            and not is_placeholder(value)
            and (is_base64 or is_word_token or is_secret(value, Strength.WEAK))
        ):
            yield found.start("value"), found.start("value") + len(value)
    for found in re.finditer(r"Bearer[ ]([\w.~+/=-]{16,}+)", text):
        has_header = "authorization" in text[max(found.start() - 24, 0) : found.start()].lower()
        if not has_header and is_secret(found[1], Strength.FAINT):
            yield found.span(1)
    for found in re.finditer(r"(?i)cookie[\"'*]*+:[ \"'*]*+([\w.-]++=[^\r\n\"'`]++)", text):
        for cookie in re.compile(r"=([^;\s]++)").finditer(text, *found.span(1)):
            if is_secret(cookie[1], Strength.WEAK):
                yield cookie.span(1)


def bearer_headers(text: str) -> Iterator[Span]:
    header = r"(?i)authorization[\"'`*\]]*+[ \t]*+(?:=>|[:=,|])[ \t\"'`*]*+bearer\s++([\w.~+/=:|-]{20,})"
    return (found.span() for found in re.finditer(header, text) if not is_placeholder(found[1]))


def command_secrets(text: str) -> Iterator[Span]:
    for patterns, strength in ((_COMMANDS, Strength.STRONG), (_PAIRS, Strength.WEAK)):
        for sign, pattern in patterns.items():
            if sign in text:
                yield from _values_after(pattern, text, strength)
    if "@tcp(" in text:
        for found in re.finditer(r"(?<=\w):([^\s:]{1,200})@tcp\(", text):
            if not is_placeholder(found[1]):
                yield found.span(1)


def recovery_secrets(text: str) -> Iterator[Span]:
    """The words that restore a wallet, and the codes that stand in for a second factor."""
    label = r"(?i:(?:seed|recovery|backup|mnemonic)[ _-]?(?:phrase|words|codes?)?)[\"'*]{0,2}+[ ]?[:=][\s\"'`*-]{1,20}+"
    words = r"[a-z]{3,8}+(?:[ ][a-z]{3,8}+){11,23}+(?=[\"'`.]?[ ]*+(?:\r?\n|\Z))"
    code = r"(?!\d{4}-\d\d-)(?=[\w-]{0,20}\d)[A-Za-z0-9]{4,12}+(?:-[A-Za-z0-9]{4,12}+){0,7}+"
    for found in re.finditer(rf"(?P<label>{label})(?:(?P<words>{words})|{code}(?:[\s,*`-]{{1,9}}+{code})*+)", text):
        is_codes = "code" in found["label"].lower()
        is_words = found["words"] and {"the", "and", "with", "for"}.isdisjoint(found["words"].split())
        if is_words or (is_codes and not found["words"]):
            yield found.end("label"), found.end()


def manifest_secrets(text: str) -> Iterator[Span]:
    """The values of a Kubernetes secret, whatever their keys."""
    is_secret_kind = "kind: Secret" in text or re.fullmatch(_BASE64_DATA, text, re.MULTILINE) is not None
    section = "(?:stringData|data)" if is_secret_kind else "stringData"
    for entries in re.finditer(rf"(?m)^([ ]*+){section}:[ ]*+\r?\n((?:\1[ ][^\n]*+\n?)++)", text):
        for line in re.compile(r"(?m)^[ ]++(?:[\w.-]++:(?:[ ]++|\r?$))?+([^\r\n]*+)").finditer(text, *entries.span(2)):
            if not is_placeholder(line[1].strip("\"'")):
                yield line.span(1)


def _values_after(pattern: str, text: str, strength: Strength) -> Iterator[Span]:
    at = 0
    while lead := re.compile(pattern).search(text, at):
        at = lead.end()
        value = read_value(text, at)
        if value is None or value.text.startswith("-") or value.text.lower() in ("password", "pass"):
            continue
        if is_secret(value.text, strength, quoted=value.quoted):
            value = whole(text, value)
            at = value.end
            yield value.start, value.end


def _addresses(text: str) -> Iterator[tuple[str, Span]]:
    """Each address that has a password or a token in it, with its scheme."""
    for found in re.finditer(_LOGIN, text):
        scheme = re.search(r"[A-Za-z][A-Za-z0-9+]*+\Z", text[max(found.start() - 40, 0) : found.start()])
        if found["token"]:
            has_secret = looks_random(found["token"]) and looks_chosen(found["token"])
        else:
            has_secret = found["password"].isalnum() or not is_placeholder(found["password"])
        if scheme and has_secret:
            yield scheme[0], (found.start() - len(scheme[0]), found.end())


def _is_plain_case(word: str) -> bool:
    return word.islower() or word.isupper() or word.istitle()
