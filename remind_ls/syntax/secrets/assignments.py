"""Find the secrets that only their name gives away, in the forms in which notes, code and data pair the two."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.syntax.secrets.names import (
    AMBIGUOUS_PASSWORDS,
    DESCRIPTIONS,
    LONGEST_NAME,
    Strength,
    candidate_names,
    is_collection,
    is_pin,
    strength_of,
    words_of,
)
from remind_ls.syntax.secrets.values import (
    LONGEST_JUDGED,
    is_adjective,
    is_code,
    is_instruction,
    is_placeholder,
    is_secret,
    is_sentence,
    is_status,
    is_variable,
    looks_chosen,
    looks_random,
)

Span = tuple[int, int]

# What stands between a name and its value. The group that matches says how sure it is that a value follows.
_LINK = r"""(?xi)
    (?:\[\d*+\])?+ (?P<closing>(?:["'`*_\]”’]|</(?:b|strong|em|code)>){0,4}+)
    (?: (?P<field> (?:</(?:name|key)>)?+ ,?+ (?:[ \t]*+\r?\n(?:[ \t]*+(?:type|enabled|secure):[^\n]{0,40}+\n)?+)?+
                   \s{0,40}+ (?:["']?(?:value|content)["']?[ \t]?[:=][ \t]*+|<(?:value|string)>) )
      | (?P<element> (?:[ ][\w:-]{1,30}+="[^"\n]{0,80}+"){0,4}+ >\s{0,40}+(?:<!\[CDATA\[)?+ )
      | (?P<cell> [ ]{0,80}+\|[ \t]*+ | :[*_]{0,2}+[ ]{0,80}+\|[ ]++(?=[^\s\#])
               | \t++(?![=:]) | :?</t[dh]>\s{0,40}+<td> | :?</dt>\s{0,40}+<dd> )
      | (?P<argument> (?<=["']),[ ]?(?=["']) | \((?=["']) )
      | (?:[ ]\([^()\n]{1,40}+\)|[ ]\[[^\[\]\n]{1,40}+\]|[ ](?:for|of|to|on)(?:[ ][\w.@'-]{1,40}+){1,8}?)?[*_]{0,2}+
        (?: (?:\??:[ ]?[&\w.\[\]<>|' ]{1,30}?[ ](?==[ ])|[ ]string(?=[ ]=))?
            [ \t]{0,80}+ (?P<sign>is:|:=|=>|<-|\?=|::(?=[ ])|:(?!:)|=(?!=)|：)
            (?:(?:\*\*|__|[*_])(?=\s)|(?<=:)`(?=\s)|\*\*(?=\w)|</(?:b|strong|em)>)?+ [ \t\xa0]*+
            (?:&[a-z_]{1,30}+[ ]|!!str[ ])?+
          | (?P<verb> [ ](?:is|was|(?:(?:is|was)[ ])?(?:(?:changed|set|reset)[ ])?to)(?:[ ](?:now|still))?:?[ ]
                    | [ ](?:-|–|—|->|→)[ ] | [ ]?[是为は][ ]? ) )
      | (?P<space>[ ]{1,40}+) )
"""
# The rest of a label whose first word is the name, in any language: `Password Gmail: `.
_REST_OF_LABEL = r"((?:[ ][^\s:=|,;*]{1,40}+(?<![.!?])){1,8}+)[*_]{0,2}+[ ]?[:：][*_]{0,2}+[ \t]++"
_NEXT_IN_LIST = r"(?:[ ]\([^()\n]{1,40}+\))?+(?:[,;]|,?[ ](?:or|and|/))[ ]"
_ACTION = r"(?i)\b(?:forgot|forgotten|lost|change|reset|update|recover|confirm|show|set)(?: (?:a|the|my|your))? \Z"
_QUOTED = r"""(?x)
    (?:[rbf@]|\*\*)?+
    (?: \"\"\"\s*+((?s:.+?))(?:\"\"\"|\Z) | '''\s*+((?s:.+?))(?:'''|\Z)
      | "((?:[^"\\\n]|\\.)*+)"? | '((?:[^'\n]|'')*+)'? | `([^`\s][^`\n]*+)` | [“„]([^“„”\n]++)[”“] | ‘([^‘’\n]++)’ )
    | \*\*([^*\s]++)\*\* | ==([^=\s]++)== | \$\{\w++:-([^${}\s]++)\}
    | (?:process\.env\.\w++)[ ](?:\|\||\?\?)[ ]["']([^"'\n]++)["'] | \|\|([^|\s]++)\|\| | <code>([^<\n]++)</code>
"""
# A sign such as `;` ends a word only where another setting follows, as a password can hold any of them.
_CHARACTER = (
    r"""(?:[^\s"'`<;,&，。；）]++|["'`](?=\w)|<(?!/|br\b)|[;,&](?![\w .-]{1,30}+=|"?\w{1,30}+"?:|[\s"'`]|\Z))"""
)
_PHRASE = r"(?:(?![ ][#(|–—-]|[ ]//|[ ][\w-]++[:=]|[,;.][ ])[^\r\n]){1,200}+"
_NESTED_LINE = r"""([ \t>]*+)([-*+][ ])?+(?:["']?([\w .@/-]{1,80}+)["']?[ ]?[:=](?:[ \t]++|(?=["'\r\n])|\Z))?+"""
_OWNERS = ("client", "app", "api", "shared", "webhook", "jwt", "wifi", "fi", "admin", "root", "db", "user")
_CAPITALS = r"[A-Z0-9_]*(?:TOKEN|KEY|SECRET|PASSWORD)"


class AssignedValue(NamedTuple):
    start: int
    end: int
    outer_end: int
    """After its closing quote."""
    text: str
    """The start of it, which is enough to judge it by."""
    quoted: bool


class Assignment(NamedTuple):
    name_start: int
    value: AssignedValue
    is_environment: bool = False
    """Whether it is written as an environment variable is, such as `DB_PASSWORD=x`."""


def environment_secrets(text: str) -> Iterator[Span]:
    """Each with its name."""
    return ((found.name_start, found.value.outer_end) for found in _assignments(text) if found.is_environment)


def named_secrets(text: str) -> Iterator[Span]:
    """The values of all other assignments."""
    return ((found.value.start, found.value.end) for found in _assignments(text) if not found.is_environment)


def read_value(text: str, at: int) -> AssignedValue | None:
    """The quoted text or the one word that starts here."""
    quoted = re.compile(_QUOTED).match(text, at)
    if quoted and quoted.lastindex:
        start, end = quoted.span(quoted.lastindex)
        return AssignedValue(start, end, quoted.end(), text[start:end][:LONGEST_JUDGED], True)
    word = re.compile(rf"{_CHARACTER}++").match(text, at, at + LONGEST_JUDGED)
    if word is None or word[0].startswith(('\\"', "\\'", "\\n")):  # The text is searched again with escapes read.
        return None
    kept = word[0].rstrip(".:").removesuffix("]]>").removesuffix("**")
    for opening, closing in ("()", "[]", "{}", "()"):
        if opening not in kept:
            kept = kept.rstrip(closing)
    return AssignedValue(at, at + len(kept), at + len(kept), kept, False)


def whole(text: str, value: AssignedValue) -> AssignedValue:
    """A word is read only as far as is needed to judge it. This reads a secret to its end."""
    if value.quoted or len(value.text) < LONGEST_JUDGED // 2:
        return value
    rest = re.compile(rf"{_CHARACTER}*+").match(text, value.end)
    return value._replace(end=rest.end(), outer_end=rest.end()) if rest else value


def _assignments(text: str) -> Iterator[Assignment]:
    reached = 0
    nested_reached: dict[Strength, int] = {}  # So that no line is read again for each name above it.
    for start, end in candidate_names(text):
        if start < reached or not strength_of(text[start:end][-LONGEST_NAME:]):
            continue
        link = re.compile(_LINK).match(text, end)
        name = _with_qualifier(text, start, end)
        strength = strength_of(name)
        opening = _nested_opening(text, start, end, link)
        if opening and start >= nested_reached.get(strength, 0):
            values, nested_reached[strength] = _nested_values(text, start, name, opening)
            yield from (Assignment(start, value) for value in values)
        elif link and not opening:
            found = _assignment(text, start, name, link) or _after_longer_label(text, start, end, name)
            while found:
                found = found._replace(value=whole(text, found.value))
                reached = found.value.end
                yield found
                found = _next_in_list(text, name, found)


def _after_longer_label(text: str, start: int, end: int, name: str) -> Assignment | None:
    """The other words may change what the label means, so the value has to look like a secret."""
    if strength_of(name) < Strength.STRONG and not is_pin(name) and name.lower() not in ("pw", "pwd"):
        return None
    rest = re.compile(_REST_OF_LABEL).match(text, end)
    words_before = re.split(r"[\n.,;:|]", text[max(start - LONGEST_NAME, 0) : start])[-1]
    if rest is None or len(re.findall(r"\w+", words_before)) > 3 or words_before.endswith("«redacted"):
        return None
    other_words = words_of(rest[1])
    if other_words and other_words[-1] in DESCRIPTIONS and other_words[-1] not in ("user", "email", "server"):
        return None
    value = read_value(text, rest.end())
    if value is None:
        return None
    is_number = value.text.isdigit() and len(value.text) >= 4 and not re.search(r"\d", rest[1])
    if is_number or is_secret(value.text, Strength.WEAK, quoted=value.quoted):
        return Assignment(start, value)
    return None


def _next_in_list(text: str, name: str, previous: Assignment) -> Assignment | None:
    """The second value of `passwords: a, b`."""
    separator = re.compile(_NEXT_IN_LIST).match(text, previous.value.outer_end)
    value = read_value(text, separator.end()) if separator else None
    if value is None or strength_of(name) < Strength.STRONG:
        return None
    is_setting = re.search(r"[:=].", value.text) or re.compile(r"[ ]?[:=]").match(text, value.outer_end)
    if is_setting and not looks_random(value.text):
        return None
    is_followed = re.compile(_NEXT_IN_LIST).match(text, value.end) is not None
    is_one_word = value.quoted or is_followed or " " not in _phrase(text, value).text
    strength = Strength.STRONG if is_collection(name) and is_one_word else Strength.WEAK
    return Assignment(value.start, value) if is_secret(value.text, strength, quoted=value.quoted) else None


def _with_qualifier(text: str, start: int, end: int) -> str:
    """The word before makes `API key` a secret and `public key` none."""
    name = text[start:end][-LONGEST_NAME:]
    if name.lower() in ("key", "keys", "token", "tokens", "secret", "pw", "pwd", "pass"):
        before = re.search(r"([A-Za-z]+) \Z", text[max(start - 16, 0) : start])
        if before and (name.lower().startswith(("key", "token")) or before[1].lower() in _OWNERS):
            return f"{before[1]} {name}"
    return name


def _assignment(text: str, start: int, name: str, link: re.Match[str]) -> Assignment | None:
    before = text[max(start - LONGEST_NAME, 0) : start].rpartition("\n")[2]
    value = read_value(text, link.end())
    if value is None or before.endswith(("«redacted:", "</")):
        return None
    if before.endswith(":") and name == "key" and link[0].startswith(":"):
        return None  # The emoji.
    if before == "[" and link[0].startswith("]:"):
        return None  # A link's definition.
    if link["sign"] and _is_environment(name, link):
        own_name = name.rpartition(" ")[2]
        if not value.quoted and link[0] != "=" and own_name.endswith("PASSWORD"):
            value = _with_more_words(text, before, strength_of(name), link, value) or value
        is_hidden = _is_environment_secret(text, own_name, link, value)
        return Assignment(start + len(own_name) - len(own_name.lstrip("-.")), value, True) if is_hidden else None
    strength = _linked_strength(text, before, name, link, value)
    if not value.quoted and is_variable(value.text, name, in_code=_is_in_code(text, before, name, link, value)):
        return None
    if name.lower().endswith("phrase") and link["sign"] and not value.quoted and not is_code(value.text):
        phrase = _phrase(text, value)
        if phrase.text.count(" ") >= 3 and not is_instruction(phrase.text):  # A passphrase may well be a sentence.
            return Assignment(start, phrase)
    if value.text.strip("#*").isdigit() and strength and _takes_digits(name, link):
        return Assignment(start, value) if len(value.text) >= 4 else None
    if not value.quoted and strength >= Strength.STRONG:
        value = _with_more_words(text, before, strength, link, value)
    if value and is_secret(value.text, strength, quoted=value.quoted):
        return Assignment(start, value)
    return None


def _is_in_code(text: str, before: str, name: str, link: re.Match[str], value: AssignedValue) -> bool:
    is_declared = re.search(r"(?:\b(?:const|let|var|val)|\w,) \Z", before) and link["sign"] == "="
    is_keyword_argument = link[0] == "=" and text.startswith((",", ")"), value.end)
    is_argument = is_keyword_argument or text.startswith(",\n", value.end)
    return bool(is_declared) or is_argument or name.startswith(("self.", "this."))


def _is_environment(name: str, link: re.Match[str]) -> bool:
    is_capital = re.fullmatch(_CAPITALS, name.rpartition(" ")[2]) is not None
    return is_capital and (link["sign"] == "=" or (link["sign"] == ":" and "_" in name)) and ":" not in link[0][:-4]


def _is_environment_secret(text: str, name: str, link: re.Match[str], value: AssignedValue) -> bool:
    """Any value counts here, even under `KEY`."""
    if is_placeholder(value.text):
        return False
    if value.quoted:
        return True
    if is_code(value.text) and (link[0] != "=" or "(" in value.text or "[" in value.text):
        return False
    if link["sign"] == "=" or looks_chosen(value.text):
        return True
    phrase = _phrase(text, value).text
    return not is_sentence(phrase) and (" " not in phrase or name.endswith("PASSWORD"))


def _linked_strength(text: str, before: str, name: str, link: re.Match[str], value: AssignedValue) -> Strength:
    """The strength of a name, less where the form leaves a doubt that what follows is its value."""
    strength = strength_of(name)
    if link["sign"] or link["field"]:
        return _assigned_strength(before, name, link, value)
    if link["element"]:
        is_closed = re.compile(r"[^<\n]{1,4000}+\s*+</|[^\n]{1,200}?\]\]>").match(text, value.start)
        return strength if is_closed else Strength.NONE
    if link["cell"]:
        rest = re.compile(r"([^\n]{0,400}+)(?:\n([^\n]{0,40}))?").match(text, value.outer_end)
        is_head = rest and re.fullmatch(r"[ |:]*-[ |:-]*\r?", rest[2] or "")
        is_last = rest and re.match(r"\s*\|?\s*\Z|</td>\s*(?:</tr>|\Z)|</dd>", rest[1])
        is_first = not re.search(r"\w.*[|\t]", before)
        if link["cell"].startswith(":") and "|" in link["cell"]:  # A label, wherever it stands in its table.
            return strength
        return (
            strength
            if is_first and is_last and not is_head and not is_collection(name)
            else min(strength, Strength.WEAK)
        )
    if link["argument"]:
        is_setter = re.search(r"(?i)(?:define|setenv|putenv|setProperty|put|set)\( ?[\"']\Z", before)
        if is_setter or (link[0] == "(" and name.rpartition(".")[2].startswith(("set", "with"))):
            return strength
        return Strength.WEAK if strength >= Strength.STRONG else Strength.NONE
    if link["verb"]:
        if link["verb"] == " to " and strength is not Strength.PASSWORD:
            return Strength.NONE
        ends_sentence = re.compile(r"[.!]?[ ]*+(?:\r?\n|\Z)|[.!] ").match(text, value.end)
        is_last_word = ends_sentence and link["verb"] == " is " and not is_adjective(value.text)
        if strength is Strength.PASSWORD and (value.quoted or is_last_word):
            return strength
        return min(strength, Strength.WEAK if strength >= Strength.STRONG or _is_short(name) else Strength.FAINT)
    return _spaced_strength(text, before, name, value)


def _assigned_strength(before: str, name: str, link: re.Match[str], value: AssignedValue) -> Strength:
    """A short name such as `secret` is surer in a file of settings than it is in prose."""
    strength = strength_of(name)
    starts_line = not before.strip(" \t-\"'")
    if strength is Strength.PASSWORD and re.search(_ACTION, before):
        return Strength.STRONG  # Several words after `Forgot password:` are about the action.
    if name.lower() == "p/w" and re.fullmatch(r"[£$€][\d.,]+|\d{1,3}(?:\.\d+)?", value.text):
        return Strength.NONE  # An amount per week.
    is_issued = re.fullmatch(r"(?i)api key|\w+ token", name) is not None
    if is_issued and not value.quoted and is_status(value.text):
        return Strength.NONE
    if _is_short(name) and name.lower() != "pin":
        in_connection_string = link[0] == "=" and before.rstrip().endswith(";")
        is_label = name.lower() in ("pw", "pwd") and link["sign"] == ":"
        is_beside_user = re.search(r"(?i)\b(?:user|username|login): \S+ \Z", before) is not None
        is_setting = starts_line and (name in ("secret", "pass") or name.lower() in AMBIGUOUS_PASSWORDS)
        if value.quoted or in_connection_string or is_label or is_beside_user or is_setting:
            return Strength.STRONG
    if strength is Strength.WEAK and name.endswith("token") and re.fullmatch(r"[a-z]{12,}", value.text):
        return Strength.STRONG
    is_qualified_key = strength is Strength.FAINT and words_of(name)[1:][-1:] == ["key"]
    if is_qualified_key and len(value.text) >= 10 and value.text.isalnum():
        return Strength.WEAK
    return strength


def _spaced_strength(text: str, before: str, name: str, value: AssignedValue) -> Strength:
    """Only a space parts the two: in an option, in SQL, in a Dockerfile, in `.netrc`, or just in a sentence."""
    strength = strength_of(name)
    if value.text.startswith("-") or "](" in value.text:
        return Strength.NONE
    is_switch = not {"ask", "no", "prompt", "show", "reset", "use"}.isdisjoint(words_of(name))
    is_option = name.startswith("--") and not is_switch and not value.text.isupper()
    is_literal = strength >= Strength.STRONG and " " not in name and text[value.start - 1] in "'\""
    if is_literal or re.search(r"\A\s*ENV \Z|\blogin \S+ \Z", before):
        return strength
    if is_option and not re.fullmatch(r"\s*-\w, ", before):
        return strength
    if (
        strength >= Strength.STRONG
        or name.lower() in ("pw", "pwd")
        or (name.startswith("--") and strength is Strength.WEAK)
    ):
        return Strength.WEAK
    return Strength.FAINT if name.lower().endswith(("token", "secret")) else Strength.NONE


def _is_short(name: str) -> bool:
    return name.lower() in ("pw", "pwd", "pass", "psk", "pin", "secret", *AMBIGUOUS_PASSWORDS)


def _takes_digits(name: str, link: re.Match[str]) -> bool:
    """Whether a bare number is a secret here, if it has four digits or more."""
    if link["space"] or link["argument"]:
        return False
    return is_pin(name) or _is_short(name) or (link["verb"] is not None and strength_of(name) is Strength.PASSWORD)


def _with_more_words(
    text: str, before: str, strength: Strength, link: re.Match[str], word: AssignedValue
) -> AssignedValue | None:
    """Where more words follow the first, they are part of the secret, a remark on it, or all a sentence."""
    if link[0] == "=" and before.rstrip().endswith(";"):  # A connection string.
        setting = re.compile(r"\{[^}\n]{1,200}+\}(?=;)|[^;\n\"'`]{1,200}+(?=;)").match(text, word.start)
        if setting and setting.end() > word.end:
            return AssignedValue(*setting.span(), setting.end(), setting[0], True)
    if link["element"]:
        content = re.compile(r"[^<\n]{1,200}+(?=</)").match(text, word.start)
        return AssignedValue(*content.span(), content.end(), content[0], True) if content else word
    if link[0] == "=" or link["space"] or link["cell"] or is_placeholder(word.text) or is_code(word.text):
        return word
    phrase = _phrase(text, word)
    if " " not in phrase.text:
        return word
    if strength is Strength.PASSWORD and not word.text.startswith("!") and not is_sentence(phrase.text):
        return phrase
    is_number = word.text.isdigit() and len(word.text) >= 4
    if is_number or looks_chosen(word.text) or looks_random(word.text):
        return word
    second = read_value(text, word.end + 1)  # As in `password: now hunter2x9`.
    return second if second and second.end == phrase.end and looks_chosen(second.text) else None


def _phrase(text: str, word: AssignedValue) -> AssignedValue:
    """A word and those after it, up to a comment, a remark or the next setting."""
    more = re.compile(_PHRASE).match(text, word.end) if text.startswith(" ", word.end) else None
    end = word.end + len(more[0].rstrip()) if more else word.end
    return AssignedValue(word.start, end, end, text[word.start : end], False)


def _nested_opening(text: str, start: int, end: int, link: re.Match[str] | None) -> re.Match[str] | None:
    """What opens the values of a name that has them in brackets or on the lines below."""
    before = text[max(start - LONGEST_NAME, 0) : start]
    if link and link["sign"]:
        if re.search(r"(?m)^[ \t]*+(?:if|elif|while|for|def|async|class|with|except|case|\) ->) .*\Z", before):
            return None  # The colon opens a block of Python.
        opening = (
            r"(?:(?P<scalar>[|>][-+]?)|[\[{])?[ \t]*+\r?\n|(?P<inline>[\[{])(?=[ ]?[\w\"'][^\]}\n]{0,200}?[,\"':])"
        )
        return re.compile(opening).match(text, link.end())
    if re.search(r"(?:\A|\n)(?:\[|(?:#{1,6} |\*\*)(?:[\w-]+ ){0,3})\Z", before):  # A section or a heading.
        return re.compile(r"(?:(?P<section>\])|\*\*)?[ \t]*+\r?\n").match(text, end)
    return None


def _nested_values(text: str, start: int, name: str, opening: re.Match[str]) -> tuple[list[AssignedValue], int]:
    """The secrets among them, and how far the text was read."""
    strength = strength_of(name)
    groups = opening.groupdict()
    if groups.get("inline"):
        return _inline_values(text, opening.end(), name)
    own_line = text[max(start - LONGEST_JUDGED, 0) : start].rpartition("\n")[2]
    margin = len(own_line) - len(own_line.lstrip(" \t>"))
    values: list[AssignedValue] = []
    reached = opening.end()
    is_first, is_fenced = True, False
    for line in re.compile(r"[^\n]++").finditer(text, reached):
        content = line[0].strip(" \t\r>")
        if is_first and content.startswith(("```", "~~~")):
            is_fenced = True
            continue
        if not content:
            continue
        parts = re.compile(_NESTED_LINE).match(text, line.start(), line.end())
        assert parts  # Each of its parts is optional.
        is_inside = len(parts[1]) > margin or (parts[2] and len(parts[1]) == margin and "- " not in own_line)
        if groups.get("section"):
            is_inside = parts[3] is not None or content.startswith(("#", ";"))
        if not is_inside and not (is_first and " " not in content and not parts[3]):
            break
        if groups.get("scalar"):
            end = line.start() + len(line[0].rstrip())
            if is_inside and is_secret(content, strength, quoted=strength >= Strength.STRONG):
                values.append(AssignedValue(parts.end(1), end, end, content, False))
        else:
            value = read_value(text, parts.end())
            if is_inside:
                member = _member_strength(name, parts[3])
            else:
                member = _lone_word_strength(name, own_line, content, is_fenced=is_fenced)
            is_list_of_values = re.search(r"(?i)(?:passwords?|[^ ]keys)\Z", name) is not None
            if parts[2] and not is_list_of_values:
                member = min(member, Strength.WEAK)  # A list under `Secrets` or `API keys` may be about anything.
            if value and _is_whole_member(text, value) and is_secret(value.text, member, quoted=value.quoted):
                values.append(whole(text, value))
        reached, is_first = line.end(), False
        if not is_inside:
            break
    return values, reached


def _lone_word_strength(name: str, before: str, word: str, *, is_fenced: bool) -> Strength:
    """For a word that stands alone on the line below a label or a heading."""
    strength = strength_of(name)
    is_set_off = is_fenced or word.startswith("`")
    is_label = len(re.findall(r"\w+", before)) <= 3 and not re.search(_ACTION, before)
    if is_label and (is_set_off or (strength is Strength.PASSWORD and word.isalnum())):
        return strength
    return min(strength, Strength.WEAK)


def _is_whole_member(text: str, value: AssignedValue) -> bool:
    return value.quoted or " " not in _phrase(text, value).text or looks_chosen(value.text)


def _inline_values(text: str, at: int, name: str) -> tuple[list[AssignedValue], int]:
    member = re.compile(r"""[ ,]*+(?:["']?([\w.@-]{1,80}+)["']?[ ]?[:=][ ]?)?+("[^"\n]*+"|'[^'\n]*+'|[^\s,\]}]++)""")
    values = []
    while found := member.match(text, at):
        quoted = found[2].startswith(('"', "'"))
        start = found.start(2) + quoted
        end = found.end(2) - quoted
        if is_secret(text[start:end], _member_strength(name, found[1]), quoted=quoted):
            values.append(AssignedValue(start, end, found.end(), text[start:end], quoted))
        at = found.end()
    return values, at


def _member_strength(name: str, key: str | None) -> Strength:
    """For an item of a list, or an entry of a map, that stands under a secret's name."""
    strength = strength_of(name)
    if key is None:  # A list of `secrets` most often holds their names.
        return min(strength, Strength.WEAK) if name.lower().endswith("secrets") else strength
    words = words_of(key)
    if words and (words[-1] in DESCRIPTIONS or strength_of(key) >= Strength.STRONG):
        return Strength.NONE  # The latter is found by its own name.
    if is_collection(name) or key == "value":
        return strength
    return min(strength, Strength.WEAK) if strength >= Strength.STRONG else Strength.FAINT
