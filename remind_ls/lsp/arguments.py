"""The flags with which editors start a language server. This is imported on every start, so it imports nothing."""

_PROCESS_ID = "--clientProcessId"
OTHER_TRANSPORTS = ("--pipe", "--socket", "--port", "--node-ipc")
"""The protocol's flags for channels other than standard input and output, which are not offered."""


def asks_for_language_server(arguments: list[str]) -> bool:
    """Whether these are only `--stdio` and the editor's process id, in either spelling and any order.

    The id is not needed, because the server ends when its input does.
    """
    for index, argument in enumerate(arguments):
        is_flag = argument == "--stdio" or argument.partition("=")[0] == _PROCESS_ID
        is_process_id = index > 0 and arguments[index - 1] == _PROCESS_ID and argument.isdecimal()
        if not is_flag and not is_process_id:
            return False
    return True
