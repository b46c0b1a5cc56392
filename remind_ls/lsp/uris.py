"""URIs to paths and back. One file has many URIs, so nothing is keyed by them."""

import ntpath
import os
import posixpath
import re
import socket
from pathlib import Path
from urllib.parse import unquote, urlsplit

_DRIVE = re.compile(r"/([A-Za-z])[:|](?:[/\\]|$)")
_ADMINISTRATIVE_SHARE = re.compile(r"/[^/]+\$(?:/|$)")


def path_of(uri: str) -> Path | None:
    """None for a URI that names no file."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    # A host is escaped like a path: WSL's `wsl$` arrives as `wsl%24`.
    host, path = (unquote(part, errors="surrogateescape") for part in (parts.netloc, parts.path))
    if parts.scheme.lower() != "file" or not path.strip("/") or "\0" in host + path:
        return Path("/") if uri == "file:///" else None
    return Path(windows_path(host, path) if os.name == "nt" else posix_path(host, path))


def uri_of(path: Path) -> str:
    return Path(os.path.normpath(path)).as_uri()


def posix_path(host: str, path: str) -> str:
    is_this_machine = host.lower() in ("", "localhost", socket.gethostname().lower())
    return posixpath.normpath(path if is_this_machine else f"//{host}{path}")


def windows_path(host: str, path: str) -> str:
    if _DRIVE.fullmatch(f"/{host}"):  # file://C:/notes
        host, path = "", f"/{host}{path}"
    is_local = not host or (host.lower() == "localhost" and not _ADMINISTRATIVE_SHARE.match(path))
    drive = _DRIVE.match(path)
    if not is_local:
        path = f"//{host}{path}"
    elif drive:
        path = f"{drive[1].upper()}:/{path[drive.end() :]}"
    elif path.startswith("//"):  # RFC 8089 also lets a share follow four or five slashes.
        path = "//" + path.lstrip("/")
    return ntpath.normpath(path)
