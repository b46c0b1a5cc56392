"""The functions of Obsidian's manual, by the type that they work on. Importing a module declares its functions."""

from remind_ls.bases.functions import dates, files, general, lists, numbers, strings

__all__ = ["dates", "files", "general", "lists", "numbers", "strings"]
