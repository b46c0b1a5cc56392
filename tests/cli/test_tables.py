import csv
import io

from remind_ls.cli.tables import csv_lines, table_lines
from remind_ls.cli.terminal import Pen


def test_a_table_lines_up_wide_letters_and_numbers():
    rows = [["七人の侍", 9.5, ["a", "b"]], ["Up", 10, "two\nlines"], ["x", None, None]]
    assert list(table_lines(["file", "rating", "cast"], rows, Pen(io.StringIO()))) == [
        "file      rating  cast",
        "七人の侍     9.5  a, b",
        "Up            10  two lines",
        "x",
    ]


def test_no_csv_cell_is_a_formula():
    row = ["=1+1", "+49 30", "-x", "@a", " =2", "\t=3", ["=4", "b"], -5, 'a "b",\nc']
    heads, cells = csv.reader(io.StringIO("\n".join(csv_lines(["=h", *"abcdefgh"], [row]))))
    assert heads[0] == "'=h"
    assert cells == ["'=1+1", "'+49 30", "'-x", "'@a", "' =2", "'\t'=3", "'=4, b", "-5", 'a "b",\nc']


def test_no_cell_is_a_formula_where_a_spreadsheet_splits_at_semicolons():
    row = ["x", "a;=1+1;", "b\n@SUM(1)", "c; -2+cmd|x", "d\t=4", "tea; -5 °C\n- milk"]
    text = "\n".join(csv_lines([*"abcdef"], [row]))
    for delimiter in ";\t":
        cells = [cell.strip() for record in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in record]
        assert not [cell for cell in cells if cell.startswith(("=", "@", "-2"))]
    assert list(csv.reader(io.StringIO(text)))[1][-1] == row[-1]
