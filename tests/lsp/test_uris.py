import socket
from pathlib import Path, PureWindowsPath

import pytest

from remind_ls.lsp.uris import path_of, posix_path, uri_of, windows_path


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file://wsl%24/Ubuntu/home/me/a%20b.md", "//wsl$/Ubuntu/home/me/a b.md"),
        ("file://wsl$/Ubuntu/home/a.md", "//wsl$/Ubuntu/home/a.md"),
        ("file://wsl.localhost/Ubuntu/home/a.md", "//wsl.localhost/Ubuntu/home/a.md"),
        ("file://b%C3%BCro/share/a.md", "//büro/share/a.md"),
        ("file://dav%40SSL/share/a.md", "//dav@SSL/share/a.md"),
        ("file:////server/share/a.md", "//server/share/a.md"),
        ("file://LocalHost/notes/a.md", "/notes/a.md"),
    ],
)
def test_a_host_is_unescaped_like_a_path(uri, path):
    assert path_of(uri) == Path(path)
    if path.startswith("//"):
        assert path_of(uri_of(Path(path))) == Path(path)


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://server/", "file://a%00b/share/a.md", "file://[/a.md"])
def test_some_uris_name_no_file(uri):
    assert path_of(uri) is None


def test_this_machines_name_is_no_share_outside_windows():
    assert posix_path(socket.gethostname().upper(), "/notes/a.md") == "/notes/a.md"


@pytest.mark.parametrize(
    ("host", "path", "expected"),
    [
        ("", "/c:/notes/a.md", r"C:\notes\a.md"),
        ("", "/c|/notes/a.md", r"C:\notes\a.md"),
        ("", "/c:", "C:\\"),
        ("c:", "/notes/a.md", r"C:\notes\a.md"),
        ("localhost", "/c:/notes/a.md", r"C:\notes\a.md"),
        ("localhost", "/c$/notes/a.md", r"\\localhost\c$\notes\a.md"),
        ("wsl$", "/Ubuntu/home/a.md", r"\\wsl$\Ubuntu\home\a.md"),
        ("wsl.localhost", "/Ubuntu/home/a.md", r"\\wsl.localhost\Ubuntu\home\a.md"),
        ("", "//server/share/a.md", r"\\server\share\a.md"),
        ("", "///server/share/a.md", r"\\server\share\a.md"),
    ],
)
def test_drives_and_shares_on_windows(host, path, expected):
    assert windows_path(host, path) == expected
    assert PureWindowsPath(expected).is_absolute()
