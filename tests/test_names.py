import re
from collections import Counter

from tests.support.data import REPOSITORY


def test_no_class_name_is_defined_twice():
    sources = (path.read_text("utf-8") for path in (REPOSITORY / "remind_ls").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^class (\w+)", source, re.MULTILINE))
    assert "Workspace" in names
    assert [name for name, count in names.items() if count > 1] == []
