"""The excluded notes that another program has moved, as the database of a workspace above or inside ours knows them.

Our own database may never have seen their old paths, as when our root is the renamed folder itself.
"""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from remind_ls.errors import RemindError
from remind_ls.syntax.names import fold
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.locations import Root, database_path
from remind_ls.workspace.privacy.exclusions import (
    ExclusionRule,
    Exclusions,
    everything,
    neighbour_rules,
    pattern_for,
    rules_of,
)
from remind_ls.workspace.privacy.private_files import PathPrivacy
from remind_ls.workspace.settings.config import Config
from remind_ls.workspace.settings.patterns import Patterns
from remind_ls.workspace.workspace import Workspace


def rules_for_moves(workspace: Workspace, neighbours: list[Config]) -> Iterator[ExclusionRule]:
    for config in neighbours:
        if not config.settings.agents.exclude:
            continue
        # A note cannot be moved into our workspace without changing our names.
        version = (config.settings.agents.exclude, workspace.store.files.names_version())
        try:
            moved = workspace.cache.get(f"moves in {config.root}", version, partial(_moved_in, config, workspace))
        except RemindError as error:
            workspace.listener.message("warning", f"agents see nothing under {config.root} for now: {error}")
            moved = everything()
        if moved:
            yield from neighbour_rules(moved, workspace.config, config)


def _moved_in(config: Config, asker: Workspace) -> Patterns | None:
    root = Root(config.root)
    if not config.root.is_dir() or not database_path(root, config.home).is_file():
        return None
    exclusions = Exclusions(tuple(rules_of(config, ())))
    with closing(Workspace(root, author=asker.author, clock=asker.clock)) as neighbour:
        neighbour.reload_settings()
        store = neighbour.store
        paths = PathPrivacy(store, exclusions, {})
        excluded = paths.excluded.keys() & store.files.present().keys()
        if not all(neighbour.locate(path).exists() for path in excluded):  # It has not seen the move yet.
            catch_up(neighbour)
            paths = PathPrivacy(store, exclusions, {})
    moved = paths.moved_out()
    return Patterns([fold(pattern_for(path)) for path in moved]) if moved else None
