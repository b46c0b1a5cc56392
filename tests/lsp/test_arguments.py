import pytest

from remind_ls.lsp.arguments import asks_for_language_server


@pytest.mark.parametrize(
    "line", ["", "--stdio", "--clientProcessId 123", "--stdio --clientProcessId=123", "--clientProcessId 123 --stdio"]
)
def test_an_editors_flags_ask_for_the_server(line):
    assert asks_for_language_server(line.split())


@pytest.mark.parametrize("line", ["123", "--version", "--clientProcessId search", "search --stdio", "--stdio 123"])
def test_anything_else_is_a_command(line):
    assert not asks_for_language_server(line.split())


@pytest.mark.parametrize("line", ["--socket 5007", "--pipe=lsp.sock", "--clientProcessId=1 --node-ipc", "--port=5007"])
def test_another_transport_is_refused_with_the_cure(vault, line):
    done = vault.shell(*line.split())
    assert done.returncode == 2
    assert "start it with --stdio" in done.stderr
