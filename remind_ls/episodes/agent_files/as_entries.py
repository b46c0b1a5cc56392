"""Keep the rules that hold in every project as entries of USER.md. No entry has to leave for them."""

from remind_ls.episodes.agent_files.reading import RuleFile
from remind_ls.errors import RemindError
from remind_ls.personal import files
from remind_ls.personal.change import PersonalChange, changing
from remind_ls.personal.entries import checked_entries
from remind_ls.personal.files import Target
from remind_ls.personal.mount import open_personal
from remind_ls.personal.pages import as_entry, comparable
from remind_ls.verbs.session import Session

_TARGET: Target = "user"
_AROUND_AN_ENTRY = len("\n- \n")


class RuleEntries:
    def __init__(self) -> None:
        self.added: list[str] = []
        self.archived = 0
        self.known = 0
        self.problems: list[str] = []

    def add(self, session: Session, rule_files: list[RuleFile]) -> None:
        with open_personal(session) as personal:
            personal.policy.require_enabled()
            with changing(personal) as change:
                pages = (*change.pages.values(), change.archive)
                seen = {comparable(entry.text) for page in pages for entry in page.entries}
                # What the person has removed does not come back.
                seen |= {comparable(row.text) for row in personal.store.messages.entries.all()}
                for file in rule_files:
                    for rule in file.rules:
                        text = as_entry(comparable(rule.content))
                        if text in seen:
                            self.known += 1
                        else:
                            seen.add(text)
                            self._add_one(change, text, rule.written_at, file.name)
                if self.added or self.archived:
                    change.commit("add", {"target": _TARGET, "content": "\n".join(self.added) or None})

    def _add_one(self, change: PersonalChange, text: str, written_at: float, source: str) -> None:
        policy = change.personal.policy
        try:
            checked_entries(text, _TARGET, policy)
        except RemindError as error:
            if error.code != "capacity":
                self.problems.append(f"a rule of {source} was left out. {error}")
                return
        page = change.pages[_TARGET]
        if max(page.chars, len(files.new_text(_TARGET))) + len(text) + _AROUND_AN_ENTRY <= policy.limits[_TARGET]:
            change.add(_TARGET, text, written_at)
            self.added.append(text)
        else:
            change.keep_in_archive(_TARGET, text, "no room")
            change.usage.mark_leaving(_TARGET, text, for_room=True)
            self.archived += 1
