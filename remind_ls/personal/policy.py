"""What the settings allow personal memory to do in one workspace. `context` imports this, so it must import little."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import RemindError
from remind_ls.personal import files
from remind_ls.personal.files import Target
from remind_ls.personal.safety import LOOSE_SHAPES
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.secrets.detector import BUILT_IN, SecretShape
from remind_ls.workspace.locations import personal_folder
from remind_ls.workspace.privacy.exclusions import Exclusions, rules_of
from remind_ls.workspace.privacy.nested_workspaces import outer_configs
from remind_ls.workspace.privacy.secret_shapes import configured_shapes
from remind_ls.workspace.settings.config import Config

_NOTES = (*files.NAMES.values(), files.ARCHIVE)


class Policy(NamedTuple):
    enabled: bool
    opted_out: bool
    """This workspace itself says no, so nothing said in it is recorded either."""
    limits: dict[Target, int]
    shapes: tuple[SecretShape, ...] = (*BUILT_IN, *LOOSE_SHAPES)
    """The secrets that may be neither stored nor shown."""
    excluded: tuple[str, ...] = ()
    """The personal notes that `agents.exclude` makes private."""
    privacy_error: str | None = None
    """A fault in the settings because of which an opt-out or a secret may not be known."""

    def require_certain(self) -> None:
        """Refuse to go on while a fault in the settings may hide an opt-out or a secret."""
        if self.privacy_error:
            raise RemindError(f"personal memory waits until the user mends this: {self.privacy_error}")

    def require_enabled(self) -> None:
        if not self.enabled:
            where = " in this workspace" if self.opted_out else ""
            raise RemindError(f"personal memory is off{where}: the setting memory.enabled is false")

    def hides(self, name: str, text: str) -> bool:
        """Whether the personal note of this name and text is private."""
        return name in self.excluded or says_private(text)


def read_policy(root: Path, home: Path, warn: Callable[[str], None] = lambda _: None) -> Policy:
    """The policy of a workspace that is not open. `warn` is told of each fault in its `memory` settings."""
    here = loaded_config(root, home)
    for problem in here.setting_problems:
        if problem.key.startswith("memory."):
            warn(problem.message)
    return policy_of(here, loaded_config(personal_folder(home), home))


def loaded_config(root: Path, home: Path) -> Config:
    config = Config(root, home)
    config.reload()
    return config


def policy_of(here: Config, personal: Config) -> Policy:
    """From the settings of the caller's workspace, and those of the personal one."""
    outer = outer_configs(here)
    local, general = here.settings.memory, personal.settings.memory
    exclusions = Exclusions(tuple(rules_of(personal, neighbours=[])))
    errors = [*here.privacy_errors, *personal.privacy_errors, *_unreadable_opt_outs(here)]
    for config in outer:
        errors += config.privacy_errors
    return Policy(
        # `enabled` has one value for each settings file. Both workspaces read the user's own.
        enabled=all(local.enabled) and all(general.enabled),
        opted_out=local.enabled.count(False) > general.enabled.count(False),
        limits={"memory": general.memoryCharLimit, "user": general.userCharLimit},
        shapes=(*configured_shapes(personal, [here, *outer]), *LOOSE_SHAPES),
        excluded=tuple(name for name in _NOTES if exclusions.covers(name)),
        privacy_error=errors[0] if errors else None,
    )


def _unreadable_opt_outs(config: Config) -> list[str]:
    return [
        problem.message
        for problem in config.setting_problems
        if problem.code == "invalid" and problem.key in ("memory", "memory.enabled")
    ]
