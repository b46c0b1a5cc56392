"""A verb has one name, one set of arguments, one result and one kind of error in Python, over LSP and in the shell."""

import json
import re
import shlex

import pytest

from remind_ls import ConflictError, NotFoundError, RemindError, UsageError
from tests.releases.manual.shapes import check, filled, keeps_something
from tests.releases.manual.tours import TOURS, Note
from tests.support.client import ResponseError

UNCHECKED = object()
MESSAGE = {"role": "user", "content": "Move the launch to May", "timestamp": "2026-03-02T09:15:00Z"}


def snake_case(verb):
    return re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), verb)


def words_of(step, kept):
    return [str(filled(word, kept)) for word in shlex.split(step.command)]


@pytest.fixture(params=TOURS)
def take_tour(request, garden, tmp_path):
    """Takes a tour with a front end: a function that makes one step's call and returns its result."""
    transcript = tmp_path / "chat.jsonl"
    transcript.write_text(json.dumps(MESSAGE) + "\n")
    kept = {"outside": str(tmp_path), "transcript": str(transcript)}

    def take(call, *, in_shell=False):
        for number, step in enumerate(TOURS[request.param], 1):
            if isinstance(step, Note):
                text = garden.read(step.name) if (garden.root / step.name).exists() else None
                check(text, step.text, kept, f"step {number}: {step.name}")
            elif step.command or not in_shell:
                result = call(step, kept)
                if result is not UNCHECKED:
                    check(result, step.result, kept, f"step {number}: {step.verb}")

    return take


def test_in_python(take_tour, memory):
    take_tour(lambda step, kept: getattr(memory, snake_case(step.verb))(**filled(step.arguments, kept)))


def test_over_lsp(take_tour, editor):
    client = editor()

    def call(step, kept):
        assert f"remind.{step.verb}" in client.offers["executeCommandProvider"]["commands"]
        return client.command(step.verb, **filled(step.arguments, kept))

    take_tour(call)


def test_in_the_shell(take_tour, shell):
    def call(step, kept):
        command, *rest = words_of(step, kept)
        end = rest.index("--") if "--" in rest else len(rest)
        words = [command, *rest[:end], "--json", *rest[end:]]
        return json.loads(shell.text(words, status=step.status, stdin=filled(step.stdin, kept)))

    take_tour(call, in_shell=True)


def test_in_the_shell_as_text(take_tour, shell, memory):
    """The wording is free, so only the exit codes and the notes are checked. Python makes the ids that steps need."""

    def call(step, kept):
        if keeps_something(step.result):
            return getattr(memory, snake_case(step.verb))(**filled(step.arguments, kept))
        done = shell.run(words_of(step, kept), stdin=filled(step.stdin, kept))
        assert done.returncode == step.status, done
        assert done.stdout or done.stderr, done
        return UNCHECKED

    take_tour(call, in_shell=True)


# The verb, its arguments, the same in the shell, the class, the LSP code and the exit code.
ERRORS = [
    ("fetch", {}, "fetch", UsageError, -32602, 2),
    ("stats", {"colour": True}, "stats --colour", UsageError, -32602, 2),
    ("search", {"query": "a", "limit": "many"}, "search a --limit many", UsageError, -32602, 2),
    ("remember", {"content": "a", "episode_type": "dream"}, "remember a -t dream", UsageError, -32602, 2),
    ("fetch", {"anchor": "00000000000"}, "fetch 00000000000", NotFoundError, -32602, 1),
    ("rollback", {"snapshot_id": 99}, "rollback 99", NotFoundError, -32602, 1),
    ("backlinks", {"file": "gone.md"}, "backlinks gone.md", NotFoundError, -32602, 1),
    ("deleteEpisode", {"episode_id": "abcdef012345"}, "delete-episode abcdef012345 -y", NotFoundError, -32602, 1),
    ("mv", {"source": "winter.md", "destination": "compost.md"}, "mv winter.md compost.md", ConflictError, -32803, 1),
    ("summarize", {"node_id": "winter.md:3"}, "summarize winter.md:3", RemindError, -32803, 1),
]


def test_errors_have_their_class_and_codes(memory, editor, shell):
    client = editor()
    for verb, arguments, command, kind, lsp_code, exit_code in ERRORS:
        with pytest.raises(RemindError) as in_python:
            getattr(memory, snake_case(verb))(**arguments)
        with pytest.raises(ResponseError) as over_lsp:
            client.command(verb, **arguments)
        done = shell.run(command)
        assert isinstance(in_python.value, kind), command
        assert (over_lsp.value.code, done.returncode) == (lsp_code, exit_code), command
        assert done.stderr, command
