"""The `remind-ls` and `remind` programs. Each front end is imported only when it is the one asked for."""

import gc
import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["context"]:
        gc.disable()  # It ends in a moment, and looking for garbage, now or at exit, costs a fifth of that.
        from remind_ls.cli.context import print_context

        status = print_context(arguments[1:])
        gc.freeze()
        return status
    from remind_ls.lsp.arguments import asks_for_language_server

    gc.disable()  # Importing makes no garbage, and looking for some costs a tenth of the start.
    if asks_for_language_server(arguments):
        from remind_ls.lsp.main import serve

        return serve()
    from remind_ls.cli.main import run

    gc.freeze()
    gc.enable()
    status = run(arguments)
    gc.freeze()  # Spares the exit a last search for garbage.
    return status


if __name__ == "__main__":
    sys.exit(main())
