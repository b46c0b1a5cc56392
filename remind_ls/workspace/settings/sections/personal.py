"""Settings for personal memory."""

from datetime import datetime

from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting

_NIGHTLY = "0 2 * * *"


def _switch(value: object) -> tuple[bool]:
    return (values.boolean(value),)


def _limit(value: object) -> int:
    if not isinstance(value, int) or not 50 <= value <= 1_000_000:
        raise ValueError("a whole number from 50 to 1000000")
    return value


def _schedule(value: object) -> str:
    if value == _NIGHTLY:
        return _NIGHTLY
    from cronsim import CronSim, CronSimError

    try:
        if isinstance(value, str) and len(value.split()) == 5:
            next(CronSim(value, datetime(2000, 1, 1)))
            return value
    except (CronSimError, StopIteration):
        pass
    raise ValueError(f'a cron expression of five fields that comes to pass, such as "{_NIGHTLY}"')


class Consolidation(Section):
    enabled: bool = setting(True, values.boolean, "Turn messages into entries on a schedule.", "user")
    schedule: str = setting(_NIGHTLY, _schedule, "A cron expression, in local time.", "user")


class Personal(Section):
    consolidation: Consolidation
    enabled: tuple[bool, ...] = setting(
        True,
        _switch,
        "Personal memory. `false` in any file wins, and for one workspace it also stops recording there.",
        adds=True,
    )
    memoryCharLimit: int = setting(2200, _limit, "The most characters in `MEMORY.md`.", "user")  # noqa: N815
    userCharLimit: int = setting(1375, _limit, "The most characters in `USER.md`.", "user")  # noqa: N815
