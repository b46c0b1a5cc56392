import random
import shutil

import pytest

from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers import baselines, drafts
from remind_ls.workspace.compile import identity, reader, stretch
from remind_ls.workspace.compile.ids import birth_ids, birth_ids_at
from tests.support.data import LONG_RUN
from tests.support.vault import Vault
from tests.workspace.compile.test_compiler import index_of

BLOCKS = [
    *["# One", "## Two", "## One", "### Three {#own}", "plain words", "plain words", "- item #tag", "^blk", "x ^id"],
    *["[[b#Two]] #other", "[[#Two]] [[Three]]", "[x](b.md#one) [r]", "!!! note", "    [in](b.md) #deep", "---", ""],
]
RARE_BLOCKS = ["[r]: b.md", "[r]: a.md#two", "$$", "```", "<!--", "-->", "---\naliases: [nick]\n---"]
DAYS = (f"## Day {day}\n\nDone.\n\n{'We talked. ' * 50}Met [[b]] on day {day}. #met\n\n" for day in range(100))
LOG = "# Log\n\n" + "".join(DAYS)


def everything_in(vault):
    rows, store = index_of(vault), vault.workspace.store
    tags = [sorted(store.tags.uses(name)) for name in sorted(store.tags.counts())]
    files = [
        (path, store.files.names(file.id), store.files.outline(path), file.top_id and store.nodes.get(file.top_id).line)
        for path, file in sorted(store.files.present().items())
    ]
    return rows, tags, files


@pytest.fixture
def stretches(monkeypatch):
    """What each compile has looked at."""
    seen = []

    def spy(before, note):
        seen.append(stretch.stretch_between(before, note))
        return seen[-1]

    monkeypatch.setattr(identity, "stretch_between", spy)
    return seen


@pytest.mark.parametrize("source", ["memory", "history", "history, while open"])
@pytest.mark.parametrize("seed", range(60 if LONG_RUN else 4))
def test_any_edits_of_a_stretch_equal_a_fresh_compile(vault, tmp_path, seed, source, monkeypatch, stretches):
    monkeypatch.setattr(stretch, "_MARGIN", 1)
    for module in (baselines, drafts, reader):
        monkeypatch.setattr(module, "LONG_BYTES", 1)
    chance = random.Random(seed)

    def some_blocks(count):
        return [chance.choice(RARE_BLOCKS if chance.random() < 0.08 else BLOCKS) for _ in range(count)]

    notes = {name: some_blocks(30) for name in ("a.md", "b.md")}
    if seed % 2:
        vault.write({"mkdocs.yml": "site_name: Site\ndocs_dir: .\n"})
    for step in range(40):
        blocks, other = chance.sample(list(notes.values()), 2)
        at = chance.choice([0, len(blocks), *chance.choices(range(len(blocks) + 1), k=4)])
        cut = blocks[at : at + chance.randrange(3)]
        blocks[at : at + len(cut)] = some_blocks(chance.randrange(3))
        if chance.random() < 0.2:
            other[at:at] = cut
        texts = {name: "\n\n".join(blocks) for name, blocks in notes.items()}
        if source == "history, while open":
            vault.workspace.buffers.put("a.md", Text.of(texts["a.md"]), step)
        if source != "memory":
            vault.workspace.buffers.baselines.clear()
        vault.save(texts)
        if step % 4 == 3:
            fresh = Vault(shutil.copytree(vault.root, tmp_path / f"fresh-{step}"))
            assert everything_in(vault) == everything_in(fresh)
            fresh.close()
    assert sum(map(bool, stretches)) > 10
    assert vault.memory.doctor()["status"] == "pass"


@pytest.mark.parametrize("is_open", [True, False])
def test_a_new_day_in_a_long_log_is_all_that_changes(vault, stretches, is_open):
    vault.save({"log.md": LOG[:-1], "b.md": ""})
    since = vault.save({"log.md": LOG})
    before = [node.id for node in vault.nodes()]
    text = LOG.replace("## Day 70\n", "## Holiday\n\nDone.\n\n## Day 70\n")
    for version in (LOG, text) if is_open else ():
        vault.workspace.buffers.put("log.md", Text.of(version), 1)
    vault.save({"log.md": text})

    assert len(stretches[-1].new) < 40
    assert [change["label"] for change in vault.memory.delta(since)["changes"]] == ["Holiday", "Done."]
    ids = [node.id for node in vault.nodes()]
    assert ids[:211] + ids[213:] == before
    assert ids[211:213] == birth_ids("log.md", parse(text.split("\n")))[211:213]


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_first_change_that_a_process_sees_is_a_stretch_too(vault, stretches, is_open, newline):
    since = vault.save({"log.md": LOG.replace("\n", newline), "b.md": ""})
    before = [node.id for node in vault.nodes()]
    text = f"{LOG}More.\n".replace("\n", newline)
    other = Vault(vault.root)
    if is_open:
        other.workspace.buffers.put("log.md", Text.of(text), 1)
    other.save({"log.md": text})
    other.close()

    assert [len(found.new) for found in stretches] == [17]
    assert [change["label"] for change in vault.memory.delta(since)["changes"]] == ["More."]
    assert [node.id for node in vault.nodes()][:-1] == before


def test_a_change_that_another_process_has_compiled_is_not_missed(vault, tmp_path):
    vault.save({"log.md": LOG[:-1], "b.md": ""})
    vault.save({"log.md": LOG})
    other = Vault(vault.root)
    other.save({"log.md": LOG.replace("day 3. #met", "day 3.")})
    other.close()
    vault.save({"log.md": LOG + "More."})
    assert vault.workspace.store.tags.counts() == {"met": 100}


def test_some_birth_ids_are_those_of_the_whole_note():
    chance = random.Random(1)
    for _ in range(100):
        note = parse("\n\n".join(["First.", *chance.choices(BLOCKS, k=40)]).split("\n"))
        wanted = chance.sample(note.everything, 2)
        assert birth_ids_at("a.md", note, 1, wanted) == [birth_ids("a.md", note, 1)[index] for index in wanted]
