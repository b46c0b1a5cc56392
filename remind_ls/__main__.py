"""The `remind-ls` and `remind` programs. Each front end is imported only when it is the one asked for."""

import gc
import sys


def main() -> int:
    arguments = sys.argv[1:]
    # Some editors append their process id, which is not needed: the server ends when its input does.
    ours = [argument for argument in arguments if not argument.startswith("--clientProcessId")]
    if ours in ([], ["--stdio"]):
        gc.disable()  # Importing makes no garbage, and looking for some costs a tenth of the start.
        from remind_ls.lsp.main import serve

        return serve()
    if arguments[:1] == ["context"]:
        from remind_ls.cli.context import print_context

        return print_context(arguments[1:])
    from remind_ls.cli.main import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
