import random
import re

import pytest

from remind_ls import ConflictError, NotFoundError, UsageError
from remind_ls.notes.refactor.rename import renaming_at
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.encoding import read_text
from remind_ls.text.positions import Point
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.workspace.buffers.view import View


@pytest.mark.parametrize(
    ("link", "destination", "expected"),
    [
        ("[[old]] ![[ Old.md #Part|text]] [[old; w=2]]", "sub/new.md", "[[new]] ![[ new.md #Part|text]] [[new; w=2]]"),
        (
            "[[old]] [[sub/old]] [[/sub/old]] [[../sub/old]]",
            "far/old.md",
            "[[old]] [[far/old]] [[/far/old]] [[../far/old]]",
        ),
        ("| a |\n|-|\n| [[old\\|x]] |", "sub/new.md", "| a |\n|-|\n| [[new\\|x]] |"),
        ("[[nick]] [[The Title]] [[Part]] `[[old]]`", "sub/new.md", "[[nick]] [[The Title]] [[Part]] `[[old]]`"),
        ("[[old]]", "sub/taken.md", "[[sub/taken]]"),
        ("[[old]]", "sub/C# [1].md", "[[C%23 %5B1%5D]]"),
        ("[[old]] `code` [[old]]", "sub/it`s $5.md", "[[it%60s $5]] `code` [[it%60s $5]]"),
        ("[[old]] costs 5$", "sub/$HOME.md", "[[%24HOME]] costs 5$"),
        ("[[old]]", "sub/OLD.md", "[[OLD]]"),
        ("[[Part; source=sub/old.md; w=3]]", "new.md", "[[Part; source=new.md; w=3]]"),
        (
            '[a](../sub/old.md?x#part "t") [b](/sub/old)',
            "sub/né w.md",
            '[a](../sub/né%20w.md?x#part "t") [b](/sub/né%20w)',
        ),
        (
            "[a](<../sub/old.md>) [b](../sub/old.html)",
            "sub/a (b).md",
            "[a](<../sub/a (b).md>) [b](../sub/a%20%28b%29.html)",
        ),
        ("[a](../sub/old.md) [b](old.md)", "here/new.md", "[a](new.md) [b](new.md)"),
        ("[a][r] [r]\n\n[r]: ../sub/old.md 't'", "new.md", "[a][r] [r]\n\n[r]: ../new.md 't'"),
        ('[[old]]\n\n[old]: ../sub/old.md "T"', "sub/new.md", '[[new]]\n\n[new]: ../sub/new.md "T"'),
        ('<a href="../sub/old.md">x</a> %% [[old]] %%', "sub/new.md", '<a href="../sub/new.md">x</a> %% [[new]] %%'),
        ("---\na: '[[old]]'\nb: [[old]]\n---", "sub/it's.md", "---\na: '[[it%27s]]'\nb: [[it's]]\n---"),
        ("🎉 [[old]]\r\n\r\n[[old]]\nend", "sub/new.md", "🎉 [[new]]\r\n\r\n[[new]]\nend"),
    ],
)
def test_a_link_to_a_moved_note_keeps_its_style(vault, link, destination, expected):
    old = "---\naliases: [nick]\n---\n# The Title\n\n## Part\n"
    vault.write({"sub/old.md": old, "here/from.md": link, "taken.md": ""}).memory.mv("sub/old.md", destination)
    assert (vault.read("here/from.md"), vault.read(destination)) == (expected, old)


def test_a_moved_notes_own_links_are_mended_and_it_keeps_its_ids_in_one_snapshot(vault):
    text = "[a](b.md) [[./b]] [[b]] ![p](img/p%20q.png) [s](../out/x.txt) [d](img/) "
    text += "[me](a.md#t) [t](#t) [no](gone.md)\n\n# T\n"
    vault.save(
        {"one/a.md": text, "one/b.md": "", "two/b.md": "", "one/img/p q.png": "", "out/x.txt": "", ".gitignore": "out/"}
    )
    ids = [node.id for node in vault.nodes()]
    assert vault.memory.mv("one/a.md", "two/deep/")["snapshot_id"] == 2
    assert vault.read("two/deep/a.md") == (
        "[a](../../one/b.md) [[../../one/b]] [[b]] ![p](../../one/img/p%20q.png) [s](../../out/x.txt) "
        "[d](../../one/img/) [me](a.md#t) [t](#t) [no](../../one/gone.md)\n\n# T\n"
    )
    assert [node.id for node in vault.nodes()] == ids
    vault.memory.rollback(1)
    assert vault.read("one/a.md") == text


def test_a_folder_moves_with_its_attachments(vault):
    vault.write(
        {"a/n.md": "[m](m.md) [up](../top.md)", "a/m.md": "", "a/p.png": "png", "a/README.md": "", "a/sub/q.png": ""}
    )
    vault.write({"top.md": "[[a/n]] [[n]] ![](a/p.png) [dir](a/) [[a]] [sub](a/sub)"}).memory.mv("a", "x/b")
    assert vault.read("top.md") == "[[x/b/n]] [[n]] ![](x/b/p.png) [dir](x/b/) [[b]] [sub](x/b/sub)"
    assert (vault.read("x/b/n.md"), vault.read("x/b/p.png")) == ("[m](m.md) [up](../../top.md)", "png")


def test_links_that_the_new_name_would_capture_are_qualified(vault):
    files = {
        "deep/plan.md": "",
        "b.md": "---\naliases: [nick]\n---\n",
        "c.md": "# C\n## Deploy\n",
        "1.md": "",
        "2.md": "",
        "3.md": "",
    }
    memory = vault.write(files | {"from.md": "[[plan]] [[nick]] [[Deploy]] [[later]]", "4.md": ""}).memory
    for old, new in zip("1234", ("plan", "nick", "deploy", "later"), strict=True):
        memory.mv(f"{old}.md", new)
    assert vault.read("from.md") == "[[deep/plan]] [[b|nick]] [[c#Deploy]] [[later]]"


def test_a_captured_alias_keeps_its_text_in_dendrons_order(vault):
    vault.write(
        {"dendron.yml": "", "a.md": "---\naliases: [nick]\n---\n", "b.md": "", "from.md": "[[nick]] [[text|b]]"}
    )
    vault.memory.mv("b.md", "nick.md")
    assert vault.read("from.md") == "[[nick|a]] [[text|nick]]"


def test_a_heading_that_holds_the_link_is_followed_too(vault):
    vault.write({"old.md": "", "a.md": "# A\n## About [[old]]\n", "b.md": "[[a#About old]] [x](a.md#about-old)"})
    vault.memory.mv("old.md", "new.md")
    assert vault.read("b.md") == "[[a#About new]] [x](a.md#about-new)"


def test_a_utf16_note_stays_so_and_an_unreadable_one_is_named(vault):
    vault.write({"old.md": "", "a.md": "é [[old]]\r\n".encode("utf-16"), "bad.md": bytes(99)})
    assert vault.memory.mv("old.md", "new.md")["unchecked"] == ["bad.md"]
    assert vault.files()["a.md"] == "é [[new]]\r\n".encode("utf-16")


@pytest.mark.parametrize(
    ("source", "destination", "error", "message"),
    [
        ("a.md", "B.md", ConflictError, "b.md already exists"),
        ("a.md", "b.md/c.md", ConflictError, "b.md is a file"),
        ("none.md", "c.md", NotFoundError, "none.md"),
        ("a.md", "../c.md", UsageError, "outside the workspace"),
        ("a.md", ".hidden/c.md", UsageError, "ignored"),
        ("a.md", "c\n.md", UsageError, "not a usable path"),
        ("dir", "dir/in", UsageError, "into itself"),
    ],
)
def test_a_refused_move_changes_nothing(vault, source, destination, error, message):
    files = vault.write({"a.md": "", "b.md": "[[a]]", "dir/d.md": ""}).files()
    with pytest.raises(error, match=message):
        vault.memory.mv(source, destination)
    assert vault.files() == files


def targets(vault):
    """For each note, where its links lead, in order."""
    found = {}
    for row in sorted(vault.workspace.store.relations.everything(), key=lambda row: (row.line, row.occurrence.span)):
        found.setdefault(row.path, []).append(row.target.kind and (row.target.node_id or row.target.file_id))
    return found


def without_targets(data, heading=None):
    """A note's bytes without what a rename may change: the targets of links, and one heading."""
    text = read_text(data)
    note, lines = parse(text.lines), list(text.lines)
    pieces = [(one.block, one.link.target) for one in note.links]
    pieces += [(one.block, one.link.label) for one in note.links if one.link.style == "definition"]
    pieces += [(index, anchor.written) for index, anchor in note.anchors() if note.starts[index] == heading]
    for start, end in sorted((note.span_of(index, piece) for index, piece in pieces if piece.text), reverse=True):
        lines[start.line] = lines[start.line][: start.column] + lines[start.line][end.column :]
    return lines, text.ends


@pytest.mark.parametrize(
    ("name", "seed"), [("obsidian-help", 1), ("obsidian-help", 2), ("foam-docs", 3), ("rust-book", 4)]
)
def test_on_a_real_vault_every_link_leads_to_the_same_node_and_no_other_byte_changes(real_vault, name, seed):
    vault, generator, done = real_vault(name), random.Random(seed), 0
    for step in range(30):
        nodes, files = vault.nodes(), vault.files()
        before = targets(vault)
        linked = {target for some in before.values() for target in some}
        node = generator.choice([node for node in nodes if node.id in linked and (step % 2 or node.type == "heading")])
        other = generator.choice(nodes)
        # Names that are taken elsewhere, so that links need qualifying.
        label = generator.choice(
            [f"Né {step} (2.0) & co", other.path.rpartition("/")[2][:-3], re.sub(r"\W+", " ", other.label)[:30].strip()]
        )
        moved, heading = {}, {}
        try:
            if step % 2:
                folder = generator.choice([node.path.rpartition("/")[0], other.path.rpartition("/")[0], "new dir", ""])
                moved[node.path] = f"{folder}/{label}.md".lstrip("/")
                vault.memory.mv(node.path, moved[node.path])
            else:
                view, heading = View(vault.workspace), {node.path: node.line}
                carry_out(
                    vault.memory._session, view, renaming_at(view, node.path, Point(node.line, 1)).plan(label), "test"
                )
        except ConflictError:
            assert vault.files() == files
            continue
        done += 1
        after, now = targets(vault), vault.files()
        before = {moved.get(path, path): some for path, some in before.items()}
        # A link that led nowhere may have found a target.
        assert {
            source: [new if old else None for old, new in zip(before[source], some, strict=True)]
            for source, some in after.items()
        } == before
        for path, data in files.items():
            new = now[moved.get(path, path)]
            assert new == data or without_targets(new, heading.get(path)) == without_targets(data, heading.get(path))
    assert done >= 20


def test_a_note_in_a_legacy_encoding_is_a_target_that_is_named_and_never_written(vault):
    legacy = "Привет, [[old]]\n".encode("cp1251")
    vault.write({"old.md": "[[legacy]]\n", "legacy.md": legacy})
    assert vault.memory.compile()["problems"] == [
        "legacy.md was skipped: it is not valid UTF-8 at line 1; save it as UTF-8"
    ]
    checked = vault.shell("check")
    assert "0 problems" in checked.stdout and "save it as UTF-8" in checked.stderr
    assert vault.memory.mv("old.md", "café.md")["unchecked"] == ["legacy.md"]
    assert vault.memory.mv("legacy.md", "kept.md")["unchecked"] == ["kept.md"]
    assert vault.files() == {"café.md": b"[[kept]]\n", "kept.md": legacy}
    vault.write({"kept.md": legacy.decode("cp1251")})
    assert vault.memory.search("привет")["hits"][0]["file"] == "kept.md"
    vault.memory.rollback(1)
    assert vault.files() == {"old.md": b"[[legacy]]\n", "legacy.md": legacy}
