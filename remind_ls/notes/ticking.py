"""What ticking does to a checkbox's line. Where the vault has the Tasks plugin, it does what that would."""

from datetime import date

from remind_ls.errors import RemindError
from remind_ls.syntax.markdown.checkboxes import Box
from remind_ls.text.recurrence import next_day
from remind_ls.workspace.settings import obsidian
from remind_ls.workspace.workspace import Workspace

_WHEN_DONE = " when done"


class Ticking:
    def __init__(self, workspace: Workspace) -> None:
        plugin = obsidian.plugin_settings(workspace, "obsidian-tasks-plugin")
        self._has_plugin = plugin is not None
        self._settings = plugin or obsidian.VaultSettings(workspace, "", None)
        self._today = date.fromtimestamp(workspace.clock.now())

    def ticked(self, box: Box) -> list[Box]:
        """The lines that take its place. A recurring task gets a second one, for its next time."""
        settings, done = self._settings, box._replace(mark="x")
        if box.status == "done":
            return [box]
        if settings.text("globalFilter") not in box.content:  # Then it is no task of the plugin's.
            return [done]
        if self._has_plugin and settings.switch("setDoneDate", default=True):
            done = self._dated(done, "completion")
        rule = box.field("repeat")
        if rule is None:
            return [done]
        following = self._next_time(box, rule)
        return [done, following] if settings.switch("recurrenceOnNextLine") else [following, done]

    def unticked(self, box: Box) -> list[Box]:
        return [box._replace(mark=" ").without("completion") if box.status == "done" else box]

    def _next_time(self, box: Box, rule: str) -> Box:
        following = box._replace(mark=" ").without_block_id().without("completion", "created", "id", "dependsOn")
        if self._settings.switch("removeScheduledDateOnRecurrence") and (box.day("due") or box.day("start")):
            following = following.without("scheduled")
        names = [name for name in ("due", "scheduled", "start") if following.field(name)]
        days = {name: day for name in names if (day := box.day(name))}
        if wrong := [name for name in names if name not in days]:
            raise RemindError(f"{box.field(wrong[0])} is not a day, so its next time cannot be worked out")
        reference = next(iter(days.values()), self._today)
        is_from_today = rule.lower().endswith(_WHEN_DONE)
        coming = next_day(rule.lower().removesuffix(_WHEN_DONE), self._today if is_from_today else reference)
        if coming is None:
            raise RemindError(f"the rule {rule!r} is not understood, and ticking would end the series; edit the line")
        for name, day in days.items():
            following = following.with_field(name, (coming + (day - reference)).isoformat())
        return self._dated(following, "created") if self._settings.switch("setCreatedDate") else following

    def _dated(self, box: Box, field: str) -> Box:
        as_dataview = self._settings.text("taskFormat") == "dataview"
        return box.with_field(field, self._today.isoformat(), as_dataview=as_dataview)
