"""The tutorials, the README's session and the demo print what they show."""

import os
import subprocess
import sys

import pytest

from tests.support.data import REPOSITORY
from tests.support.transcripts import Reader

TUTORIALS = sorted(path.relative_to(REPOSITORY).as_posix() for path in REPOSITORY.glob("docs/tutorials/*.md"))


@pytest.fixture
def reader(agent, monkeypatch, tmp_path, program):
    program("bash"), program("git")
    monkeypatch.chdir(tmp_path)  # So that the folder is restored afterwards.
    return Reader(agent)


@pytest.mark.skipif(os.name == "nt", reason="the commands are those of a POSIX shell")
@pytest.mark.parametrize("name", ["README.md", *TUTORIALS])
def test_each_command_prints_what_the_page_shows(name, reader):
    page = (REPOSITORY / name).read_text("utf-8")
    assert reader.follow(page) == page.count("\n$ ") > 0


@pytest.mark.parametrize("page", ["$ echo one\ntwo\n", "$ echo one\n", "$ echo one\n…\ntwo\n", "$ false\n"])
def test_a_page_that_is_wrong_fails(page, reader):
    with pytest.raises(AssertionError):
        reader.follow(f"```console\n{page}```\n")


def test_the_demo_tells_its_story_in_one_screen_and_leaves_nothing(home, tmp_path):
    def examples():
        return {path: path.read_bytes() for path in REPOSITORY.glob("examples/**/*") if path.is_file()}

    before = examples()
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch), "REMINDB_DB": str(home / "mine.db")}
    done = subprocess.run(
        [sys.executable, REPOSITORY / "scripts" / "demo.py"], env=environment, capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    story = [
        "Turn the heap once a week",
        "winter.md  not read or edited for 7 months",
        "We water the tomatoes early",
        "[-second-] {+single+}",
        " → ",
        "restored winter.md",
    ]
    steps = done.stdout.split("\n$ ")[1:]
    assert [part for part, step in zip(story, steps, strict=True) if part not in step] == []
    assert len(done.stdout.splitlines()) <= 40
    assert examples() == before and not list(scratch.iterdir()) and not list(home.iterdir())
