"""The commands for personal memory."""

from remind_ls.cli.running import Command

COMMANDS: dict[str, Command] = {}
