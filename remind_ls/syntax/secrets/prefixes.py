"""Find, by their prefixes, the keys of those services that have no kind of secret of their own."""

import re
from collections.abc import Iterator
from functools import cache

from remind_ls.syntax.secrets.values import is_placeholder

# Twenty letters or digits in a row, or a digit and a capital or more digits: what a name made of words lacks.
_USUAL = r"(?=[\w+/=.-]{0,30}?(?:[A-Za-z0-9]{20}|\d[A-Za-z]{1,6}\d|\d{4}))[\w+/=.-]{19,}[\w=-]"
_UNBROKEN = r"\w{0,8}[A-Za-z0-9]{22}\w*+"
# Prefixes, and what follows each of them.
_KEYS = (
    ("sk-", r"(?:[a-z0-9]{2,8}-){0,2}(?:[A-Za-z0-9_]{20}|(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,40}\d)[\w-]{32})[\w-]*+"),
    ("gsk_ xai- pplx- r8_ csk- fw_ sk_ pcsk_ jina_ api_org_ ntn_ nfp_ pul- pnu_ sbp_ rubygems_", _UNBROKEN),
    ("nvapi- tvly- lsv2_pt_ lsv2_sk_ tgp_v1_ sb_secret_ tskey- figd_ HRKU- PMAK- xkeysib- sq0atp- sq0csp-", _USUAL),
    ("gldt- glrt- glptt- glcbt- glft- glsoat- gloas- glagent- glimt- glsa_ glc_ sntrys_ sntryu_ xapp-1-", _USUAL),
    ("dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ dckr_pat_ pscale_tkn_ pscale_pw_ pscale_oauth_", _USUAL),
    ("sgp_ fo1_ fm2_ hvs. hvb. dp.pt. dp.st. dp.sa. dt0c01. ya29. sha256~ pat-na1- pat-eu1-", _USUAL),
    ("ATATT3 AGE-SECRET-KEY-1 ops_eyJ AKCp ABSK bedrock-api-key- 1//0", _USUAL),
    ("secret_", r"[A-Za-z0-9]{43,}"),
    ("dapi SK", r"[0-9a-f]{32}(?:-\d)?(?![A-Za-z0-9])"),
    ("pat", r"[A-Za-z0-9]{14}\.[0-9a-f]{64}"),
    ("re_", r"[A-Za-z0-9]{8}_[A-Za-z0-9]{24,}"),
    ("A3-", r"[A-Z0-9]{6}-[A-Z0-9-]{27,31}"),
)
_RESTS = {prefix: rest for prefixes, rest in _KEYS for prefix in prefixes.split()}


def prefixed_keys(text: str) -> Iterator[tuple[int, int]]:
    at = 0
    while prefix := _prefixes().search(text, at):
        at = prefix.end()
        if prefix.start() and re.match(r"[A-Za-z0-9]", text[prefix.start() - 1]):
            at = prefix.start() + 1
        elif rest := re.compile(_RESTS[prefix[0]], re.ASCII).match(text, at):
            at = rest.end()
            if not is_placeholder(text[prefix.start() : at]):
                yield prefix.start(), at


@cache
def _prefixes() -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(_RESTS, key=len, reverse=True))))
