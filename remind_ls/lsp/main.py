"""Run the language server over standard input and output."""

import gc
import logging
import os
import sys

from remind_ls.limits import LimitError
from remind_ls.lsp import documents, lifecycle
from remind_ls.lsp.commands import drift, execute, nodes, personal, views
from remind_ls.lsp.features import (
    actions,
    cold,
    completion,
    hierarchy,
    lenses,
    navigation,
    new_notes,
    rename,
    structure,
)
from remind_ls.lsp.server import Server


def create_server() -> Server:
    server = Server()
    for feature in (
        lifecycle,
        documents,
        navigation,
        completion,
        rename,
        structure,
        hierarchy,
        lenses,
        actions,
        cold,
        new_notes,
        drift,
        nodes,
        personal,
        views,
        execute,
    ):
        feature.register(server)
    return server


def serve() -> int:
    if sys.stdin.isatty():
        print(
            "remind-ls is waiting for an editor on standard input. For the commands: remind --help",
            file=sys.stderr,
        )
    # Anything that prints, here or in a library, must not land in the protocol.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    logging.basicConfig(level=logging.WARNING)  # At INFO pygls would log the text of notes.
    server = create_server()
    gc.freeze()
    gc.set_threshold(20_000, 50, 100)  # A full collection in a compile would hold up a request.
    gc.enable()
    sys.setswitchinterval(0.0001)  # A request should not wait long behind a compile.
    try:
        server.protocol.serve(sys.stdin.buffer, output)
    except KeyboardInterrupt:
        pass
    except LimitError as error:
        print(f"remind-ls: {error}", file=sys.stderr)
    finally:
        server.protocol.abandon_requests()
        server.stop()
        server.pool.shutdown()
    return 0 if server.protocol.is_shut_down else 1
