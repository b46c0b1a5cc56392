"""Finding the line of a text that holds most of a query."""

import pytest

from remind_ls.search.rows import in_best_line
from remind_ls.syntax.query.parser import plain_terms


@pytest.mark.parametrize(
    ("query", "line"),
    [("buying bicycles", "Buy a Bicycle"), ("creme brulee", "Crème brûlée"), ("retry count", "maxRetryCount")],
)
def test_the_best_line_is_found_by_other_forms_of_its_words(query, line):
    terms = plain_terms(query, "english")
    lines = [query.split()[0]] * 10 + [line]
    assert in_best_line(lines, dict.fromkeys(terms, 1.0), "english") == terms
