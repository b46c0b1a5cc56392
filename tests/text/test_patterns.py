import re

import pytest

from remind_ls.text.patterns import lazy_regex


def test_a_lazy_pattern_works_as_a_compiled_one():
    pattern = lazy_regex(r"(a)b", re.IGNORECASE)
    assert [pattern.sub(r"\1", "ABab") for _ in range(2)] == ["Aa", "Aa"]
    assert pattern.groups == 1


def test_it_is_not_compiled_before_it_is_used():
    pattern = lazy_regex("(")
    assert pattern.pattern == "("
    with pytest.raises(re.error):
        pattern.match("")
