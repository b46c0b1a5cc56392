"""The verbs of every package on one object."""

from remind_ls.episodes.api import EpisodeMemory
from remind_ls.personal.api import PersonalMemory


class Memory(EpisodeMemory, PersonalMemory):
    """The memory of one workspace. Each call first catches up on changed files.

    Without a `root`, the workspace is the nearest marked folder from the current one upward. Results
    are the JSON objects that the command line and the language server give.
    """
