"""The commands for episodes, tasks and concepts."""

from remind_ls.cli.running import Command

COMMANDS: dict[str, Command] = {}
