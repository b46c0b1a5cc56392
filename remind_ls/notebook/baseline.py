"""Leave out the problems that an earlier check reported, although lines have shifted and files have moved since."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from remind_ls.errors import UsageError
from remind_ls.verbs.session import Json

_FOLDERS = re.compile(r"(?<!\S)\S*/")


class Report(NamedTuple):
    """A problem without its line, which shifts with every edit."""

    file: str
    code: str
    message: str


class Finding(NamedTuple):
    report: Report
    named: Sequence[str]
    """The paths of the files that its link leads to, which its message may name."""


def read_baseline(baseline: Json | None) -> Counter[Report]:
    problems = [] if baseline is None else baseline.get("problems")
    if not isinstance(problems, list) or not all(isinstance(problem, dict) for problem in problems):
        raise UsageError("a baseline must be an earlier result of check, as `check --format json` prints it")
    return Counter(Report(*(str(problem.get(key)) for key in Report._fields)) for problem in problems)


def new_findings(findings: Sequence[Finding], baseline: Counter[Report], present: Collection[str]) -> list[int]:
    """The indexes of those that the baseline lacks. Each of its reports accounts for one at most."""
    unused, differing = baseline.copy(), []
    for index, finding in enumerate(findings):
        if unused[finding.report]:
            unused[finding.report] -= 1
        else:
            differing.append(index)
    left = list(unused.elements())
    new = []
    for index in differing:
        earlier = next((old for old in left if _is_same_but_moved(old, findings[index], present)), None)
        if earlier:
            left.remove(earlier)
        else:
            new.append(index)
    return new


def _is_same_but_moved(old: Report, finding: Finding, present: Collection[str]) -> bool:
    """A file that is gone may have moved, and a fresh clone cannot tell where. So it may stand for any other."""
    new = finding.report
    has_moved = old.file not in present
    if old.code != new.code or not (has_moved or old.file == new.file):
        return False
    if has_moved and _FOLDERS.sub("", old.message) == _FOLDERS.sub("", new.message):  # A move rewrites relative paths.
        return True
    if not finding.named:
        # Such a message starts with the missing path, whose folders may have spaces in their names.
        return has_moved and old.message.rpartition("/")[2] == new.message.rpartition("/")[2]
    parts = re.split(f"({'|'.join(map(re.escape, sorted(finding.named, key=len, reverse=True)))})", new.message)
    words, paths = parts[::2], parts[1::2]
    earlier = re.fullmatch("(.+?)".join(map(re.escape, words)), old.message)
    return earlier is not None and all(
        then == now or then not in present for then, now in zip(earlier.groups(), paths, strict=True)
    )
