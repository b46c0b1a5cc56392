"""The work that a server does between jobs."""

from remind_ls.episodes.chores import work_when_idle
from remind_ls.episodes.conversations.schedule import consolidate_when_due
from remind_ls.workspace.compile.embeddings import embed_in_background
from remind_ls.workspace.service.loop import Chore

CHORES: tuple[Chore, ...] = (embed_in_background, work_when_idle, consolidate_when_due)
