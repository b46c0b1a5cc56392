"""Check the database and the settings, and mend what can be worked out again."""

from typing import Literal, NotRequired, TypedDict

from remind_ls.admin.agents.health import describe_agents
from remind_ls.admin.overview import search_rows, skipped
from remind_ls.store.connection import SQLITE_VERSION
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.embeddings import shortfall
from remind_ls.workspace.dialects.dialect import Dialect, Site
from remind_ls.workspace.locations import beside
from remind_ls.workspace.privacy.screen import Screen

_CURSOR_LENGTH = 16
_MENUS_NAMED = 5


Status = Literal["pass", "warn", "fail"]


class HealthCheck(TypedDict):
    name: str
    status: Status
    detail: str


class DoctorResult(TypedDict):
    status: Status
    """The worst of the checks."""
    checks: list[HealthCheck]
    backup: NotRequired[str]
    """With `fix`, where the database as it was is kept."""
    fixed: NotRequired[list[str]]
    """With `fix`, the checks that failed and now pass."""


@verb(group="admin", effect=Effect.WRITES_STORE)
def doctor(session: Session, *, fix: bool = False) -> DoctorResult:
    """Check the database and the settings. `fix` copies the database, and then repairs it."""
    if not fix:
        checks = _checks(session)
        return {"status": _worst(checks), "checks": checks}
    workspace, store = session.workspace, session.store
    with workspace.exclusive():
        failed = [check["name"] for check in _checks(session) if check["status"] == "fail"]
        backup = beside(workspace.database.path, f"bak.{int(workspace.clock.now() * 1e9)}")
        store.copy_to(backup)
        with store.writing():
            store.counts.mend()
            store.erasure.rebuild_words()
            store.messages.rebuild_words()
            if "orphan_parent_id" in failed:
                store.files.require_compile()
        catch_up(workspace)
    checks = _checks(session)
    fixed = [check["name"] for check in checks if check["name"] in failed and check["status"] == "pass"]
    return {"status": _worst(checks), "checks": checks, "backup": str(backup), "fixed": fixed}


def _worst(checks: list[HealthCheck]) -> Status:
    return max((check["status"] for check in checks), key=["pass", "warn", "fail"].index)


def _checks(session: Session) -> list[HealthCheck]:
    workspace = session.workspace
    store = session.store
    root = session.workspace.root.path
    checks: list[HealthCheck] = []

    def check(name: str, if_wrong: Status, problem: str | None, *, otherwise: str) -> None:
        detail = session.screen.message(problem or otherwise)
        checks.append({"name": name, "status": if_wrong if problem else "pass", "detail": detail})

    with store.reading():
        check("schema_version", "fail", None, otherwise=f"format {store.format_version()}, SQLite {SQLITE_VERSION}")
        check("integrity", "fail", "; ".join(store.damage() or _damaged_histories(session)), otherwise="no damage")

        rows = store.words.count()
        texts = store.nodes.count_live() + store.revisions.count_overrides("revised")
        problem = f"{rows} search rows for {texts} texts" if rows != texts else None
        check("fts5_sync", "fail", problem, otherwise=f"{search_rows(session)} rows")

        orphans = store.counts.orphans()
        problem = f"{orphans} blocks have no parent" if orphans else None
        check("orphan_parent_id", "fail", problem, otherwise="every parent exists")

        head = store.history.head()
        problem = "the latest snapshot has no cursor" if head and len(head.cursor_hash) != _CURSOR_LENGTH else None
        check("head_cursor", "fail", problem, otherwise="valid")

        dangling = store.counts.dangling_changes()
        problem = f"{dangling} changes have no snapshot or block" if dangling else None
        check("dangling_diffs", "fail", problem, otherwise="none")

        check("stale_compile_root", "warn", None if root.is_dir() else f"{root} is gone", otherwise=str(root))
        bad_settings = [*workspace.config.problems, *_privacy_errors_of_neighbours(session)]
        check("settings", "fail", "; ".join(bad_settings), otherwise="all valid")
        check("remarks", "warn", "; ".join(workspace.remarks), otherwise="none")
        found = (
            "; ".join(map(_describe_dialect, workspace.dialects.all))
            or "none found, so the notes are read as plain Markdown"
        )
        check(
            "sites",
            "warn",
            "; ".join([*workspace.dialects.problems, found]) if workspace.dialects.problems else None,
            otherwise=found,
        )
        check("files", "warn", "; ".join(skipped(session)), otherwise="all read")

        problem = None if workspace.tokens.available else "counts are estimates until cl100k_base is downloaded"
        check("tokens", "warn", problem, otherwise="counted with cl100k_base")
        if workspace.settings.search.semantic:
            check("vectors", "warn", shortfall(workspace), otherwise=f"{store.vectors.count()} texts embedded")
    agents, faults = describe_agents(root)
    check("agents", "warn", "; ".join(faults), otherwise=agents)
    return checks


def _damaged_histories(session: Session) -> list[str]:
    return [
        f"the history of {'a private note' if session.screen.hides(path) else path} is damaged"
        for path in session.store.damaged_histories()
    ]


def _describe_dialect(dialect: Dialect) -> str:
    described = f"{dialect.name} in {dialect.home or './'}"
    if not isinstance(dialect, Site):
        return described
    parts = [f"pages {folder or './'} at /{route}" for folder, route in dialect.pages]
    parts += [f"assets {folder} at /{route}" for folder, route in dialect.assets]
    parts += [f"base {dialect.base}", *(f"menu {path}" for path in dialect.menus[:_MENUS_NAMED])]
    return f"{described}: {', '.join(parts)}"


def _privacy_errors_of_neighbours(session: Session) -> list[str]:
    return [
        f"agents see nothing under {config.root} until this is mended: {config.privacy_errors[0]}"
        for config in Screen(session.workspace).neighbours
        if config.privacy_errors
    ]
