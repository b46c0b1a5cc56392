import gc
import json
import random
import shutil
import subprocess
import sys

import pytest

from remind_ls import RemindError
from remind_ls.text.encoding import read_text
from remind_ls.workspace.compile import batches, reader
from tests.support.data import VAULTS
from tests.support.vault import Vault

NAMES = ["a.md", "b.md", "sub/a.md", "sub/c.md", "sub/index.md", "deep/er/B.md"]
PIECES = [
    *["# One\n", "## Two\n", "## One\n", "\n", "\n", "\n\n", "plain words ", "more text here. ", "- item\n", " ^blk\n"],
    *["[[a]] ", "[[b#Two]] ", "[[One]] ", "[[c#^blk]] ", "[[nick]] ", "[[sub]] ", "[x](../a.md#one) ", "[[#Two]] "],
    *["[r] ", "\n\n[r]: b.md\n\n", "```\n", "`", "---\naliases: [nick]\n---\n", "\r\n", "é🎉 ", "  \n", "[up](../) "],
    *["[[Two; source=c.md]] ", "| a | b |\n|-|-|\n"],
]


def index_of(vault):
    """All that is compiled, with places standing for ids."""
    nodes = vault.nodes()
    place = {None: None} | {node.id: (node.path, node.line) for node in nodes}
    store = vault.workspace.store
    rows = [(n.path, n.line, n.type, n.label, n.content, n.tokens, n.depth, place[n.parent_id]) for n in nodes]
    links = [
        (place[link.source_id], link[1:], aim.file_id and store.files.path(aim.file_id), place[aim.node_id], aim[2:])
        for _, _, _, link, aim in store.relations.everything()
    ]
    found = sorted(
        (hit["file"], hit["line"]) for hit in vault.memory.search("words item", limit=999, peek=True)["hits"]
    )
    return rows, sorted(links, key=repr), found


def change_something(vault, generator):
    files = vault.files()
    name, other = generator.choices(NAMES, k=2)
    text, roll = files.get(name, b"").decode(), generator.random()
    start = generator.randrange(len(text) + 1)
    end = start + generator.choice([0, 0, 3, 30])
    if roll < 0.08 and name in files:
        (vault.root / name).unlink()
    elif roll < 0.2 and name in files:
        (vault.root / other).parent.mkdir(parents=True, exist_ok=True)
        (vault.root / name).replace(vault.root / other)
    elif roll < 0.35:
        vault.write({name: text[:start]} | {other: files.get(other, b"").decode() + "\n\n" + text[start:]})
    else:
        start = 0 if roll < 0.45 else start
        vault.write({name: text[:start] + "".join(generator.choices(PIECES, k=5)) + text[max(end, start) :]})


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_equal_a_fresh_compile_and_any_snapshot_rolls_back_byte_for_byte(vault, tmp_path, seed, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH", 500 if seed % 2 else 1)
    generator, states = random.Random(seed), {}
    vault.write({"a.md": "# One\n"})
    for step in range(40):
        for _ in range(generator.randint(1, 3)):
            change_something(vault, generator)
        states[vault.save({})] = vault.files()
        if step % 4 == 0:
            fresh = Vault(shutil.copytree(vault.root, tmp_path / f"fresh-{step}"))
            assert index_of(vault) == index_of(fresh)
            fresh.close()

    states.pop(0, None)
    for snapshot in generator.sample(sorted(states), len(states)):
        made = vault.memory.rollback(snapshot)["snapshot_id"]
        assert vault.files() == states[snapshot]
        states[made] = states[snapshot]
    undone = max(states) - 1
    vault.memory.rollback(undone)
    assert vault.files() == states[undone]
    assert vault.memory.doctor()["status"] == "pass"


@pytest.mark.parametrize("name", VAULTS)
def test_a_real_vault_compiles_with_no_error_and_no_text_missing(real_vault, name):
    vault = real_vault(name)
    assert vault.memory.compile()["problems"] == []
    missing = {path: read_text(data).lines for path, data in vault.files().items()}
    assert len(missing) > 80
    for node in vault.nodes():
        lines = missing[node.path]
        assert "\n".join(lines[node.line : node.end_line + 1]) == node.content
        lines[node.line : node.end_line + 1] = [""] * (node.end_line + 1 - node.line)
    # Blank lines and horizontal rules make no node.
    assert {line for lines in missing.values() for line in lines if line.strip(" \t-*_")} == set()


def test_a_file_as_people_save_it_gives_the_same_nodes_and_ids(vault, tmp_path):
    text = "---\naliases: [é]\n---\n# Café\n\n- [[a]]\n- b\n\nEnd."
    clean = vault.write({"a.md": text + "\n"}).nodes()
    for number, data in enumerate([text.encode("utf-16"), text.replace("\n", "\r\n").encode("utf-8-sig")]):
        other = Vault(tmp_path / str(number)).write({"a.md": data})
        assert other.nodes() == clean
        other.close()


def test_touching_a_file_makes_no_snapshot_and_white_space_makes_one(vault):
    assert vault.save({"a.md": "Text.\n"}) == vault.save({"a.md": "Text.\n"}) == 1
    assert vault.save({"a.md": "Text.\r\n\r\n"}) == 2
    assert vault.memory.delta(1)["changes"] == []


def test_processes_that_notice_one_change_together_make_one_snapshot(vault):
    vault.write({f"{number}.md": f"Note {number}.\n" for number in range(50)})
    command = [sys.executable, "-m", "remind_ls", "stats", "--json", "--root", vault.root]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    results = [json.loads(process.communicate()[0]) for process in processes]
    assert [(one["snapshots"]["count"], one["nodes"]["total"]) for one in results] == [(1, 50)] * 4


def test_worker_processes_give_what_one_process_gives(vault, tmp_path):
    files = {f"{number}.md": f"# Note {number}\n\nSee [[{number + 1}]], words.\n" for number in range(450)}
    alone = Vault(tmp_path / "alone").write(files).configure(compile={"max_parallelism": 1})
    assert vault.write(files).nodes() == alone.nodes()
    assert vault.memory.stats()["relations"] == {"total": 449, "by_origin": {"parsed": 449}, "pending": 1}
    alone.close()


def test_a_compile_that_times_out_is_carried_on_by_the_next(vault, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH", 1)
    vault.write({"a.md": "A.\n", "b.md": "B.\n"}).configure(compile={"wall_clock_timeout": "1s"})

    def slowly(done, total):
        vault.clock.seconds += 2 * (0 < done < total)

    monkeypatch.setattr(vault.workspace.listener, "progress", slowly)
    with pytest.raises(RemindError, match="1 notes left"):
        vault.memory.compile()
    assert gc.isenabled()
    assert vault.configure().memory.compile()["added"] == 1
    assert vault.memory.rollback(1)["left"] == ["b.md"]


def test_a_save_that_is_seen_half_done_is_recorded_whole(vault, monkeypatch):
    first = vault.save({"a.md": "One.\n\nTwo.\n"})
    monkeypatch.setattr(reader, "_WRITING_SECONDS", 3600)
    monkeypatch.setattr(reader.time, "sleep", lambda _: vault.write({"a.md": "One.\n\nTwo.\n\nThree.\n"}))
    assert vault.save({"a.md": ""}) == first + 1
    assert [change["op"] for change in vault.memory.delta(since_snapshot=first)["changes"]] == ["add"]

    monkeypatch.setattr(reader.time, "sleep", lambda _: None)
    vault.save({"a.md": ""})
    assert vault.memory.stats()["nodes"]["total"] == 0
