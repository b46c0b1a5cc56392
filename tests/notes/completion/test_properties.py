from remind_ls.notes.completion.candidates import complete
from tests.support.cursor import load

FILES = {
    "a.md": '---\nstatus: in progress\ndirector: "[[Ridley Scott]]"\ngenre: [drama, "war: cold"]\nseen: true\n---\n',
    "b.md": "---\nstatus: done\nyear: 1979\n---\n",
    "c.md": "---\nstatus: done\n---\n",
}
LINES = {
    "sta‸": ["status: "],
    "ye‸r: 3": ["year: 3"],
    "status: x\nsta‸": [],
    "status: ‸": ["status: done", "status: in progress"],
    "status:‸": ["status: done", "status: in progress"],
    "status: in p‸": ["status: in progress"],
    'director: "rid‸"': ['director: "[[Ridley Scott]]"'],
    "genre: [drama, ‸]": ['genre: [drama, "war: cold"]'],
    "genre:\n  - dr‸": ["  - drama"],
    "seen: ‸": ["seen: true", "seen: false"],
    "year: 19‸": ["year: 1979"],
}


def test_names_and_values_complete_with_the_commonest_first(vault):
    def results(lines):
        at = load(vault, FILES | {"new.md": f"---\n{lines}\n---\n"})
        line = at.text.lines[at.span.start.line]
        return [line[: one.start] + one.text + line[one.end :] for one in complete(at.view, at.path, at.span.start)]

    assert {lines: results(lines) for lines in LINES} == LINES
