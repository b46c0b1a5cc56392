"""Which kinds of secret the settings keep from agents. `context` imports this, so it must import little."""

from collections.abc import Iterable

from remind_ls.syntax.secrets.detector import BUILT_IN, SecretShape
from remind_ls.workspace.settings.config import Config


def configured_shapes(own: Config, others: Iterable[Config]) -> list[SecretShape]:
    """The settings of other workspaces can add kinds, but turn none off."""
    disabled = own.settings.redaction.disable_builtin_kinds
    shapes = [shape for shape in BUILT_IN if shape.kind not in disabled]
    for config in (own, *others):
        shapes += config.settings.redaction.custom
    return list(dict.fromkeys(shapes))
