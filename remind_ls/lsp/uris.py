"""URIs to paths and back. One file has many URIs, so nothing is keyed by them."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit


def path_of(uri: str) -> Path | None:
    """None for a URI that names no file."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    path = unquote(parts.path, errors="surrogateescape")
    if parts.scheme.lower() != "file" or not path.strip("/") or "\0" in path:
        return Path("/") if uri == "file:///" else None
    if parts.netloc and parts.netloc != "localhost":
        path = f"//{parts.netloc}{path}"
    elif os.name == "nt" and path[2:3] == ":":
        path = path[1].upper() + path[2:]
    return Path(os.path.normpath(path))


def uri_of(path: Path) -> str:
    return Path(os.path.normpath(path)).as_uri()
