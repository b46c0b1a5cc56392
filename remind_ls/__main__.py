"""The `remind-ls` and `remind` programs. Each front end is imported only when it is the one asked for."""

import gc
import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["context"]:
        from remind_ls.cli.context import print_context

        return print_context(arguments[1:])
    from remind_ls.lsp.arguments import asks_for_language_server

    if asks_for_language_server(arguments):
        gc.disable()  # Importing makes no garbage, and looking for some costs a tenth of the start.
        from remind_ls.lsp.main import serve

        return serve()
    from remind_ls.cli.main import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
