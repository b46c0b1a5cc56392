"""Check the database and the settings, and mend what can be worked out again."""

from remind_ls.admin.overview import search_rows, skipped
from remind_ls.store.connection import SQLITE_VERSION
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.embeddings import shortfall
from remind_ls.workspace.locations import beside
from remind_ls.workspace.privacy.screen import Screen

_CURSOR_LENGTH = 16


@verb(group="admin", effect=Effect.WRITES_STORE)
def doctor(session: Session, *, fix: bool = False) -> Json:
    """Check the database and the settings. `fix` copies the database, and then repairs it."""
    repair: Json = {}
    if fix:
        workspace, store = session.workspace, session.store
        with workspace.exclusive():
            failed = [check["name"] for check in _checks(session) if check["status"] == "fail"]
            store.copy_to(backup := beside(workspace.database.path, f"bak.{int(workspace.clock.now() * 1e9)}"))
            with store.writing():
                store.counts.mend()
                store.erasure.rebuild_words()
                store.messages.rebuild_words()
                if "orphan_parent_id" in failed:
                    store.files.require_compile()
            catch_up(workspace)
        repair = {"backup": str(backup), "fixed": failed}
    checks = _checks(session)
    if fix:
        repair["fixed"] = [one["name"] for one in checks if one["name"] in failed and one["status"] == "pass"]
    worst = max((check["status"] for check in checks), key=["pass", "warn", "fail"].index)
    return {"status": worst, "checks": checks} | repair


def _checks(session: Session) -> list[Json]:
    workspace, root = session.workspace, session.workspace.root.path
    with (store := session.store).reading():
        rows, wanted = store.words.count(), store.nodes.count_live() + store.revisions.count_overrides("revised")
        orphans, dangling, head = store.counts.orphans(), store.counts.dangling_changes(), store.history.head()
        no_cursor = head and len(head.cursor_hash) != _CURSOR_LENGTH
        estimated = not workspace.tokens.available
        findings = [
            ("schema_version", "fail", "", f"format {store.format_version()}, SQLite {SQLITE_VERSION}"),
            ("integrity", "fail", "; ".join(store.damage()), "no damage"),
            (
                "fts5_sync",
                "fail",
                rows != wanted and f"{rows} search rows for {wanted} texts",
                f"{search_rows(session)} rows",
            ),
            ("orphan_parent_id", "fail", orphans and f"{orphans} nodes have no parent", "every parent exists"),
            ("head_cursor", "fail", no_cursor and "the latest snapshot has no cursor", "valid"),
            ("dangling_diffs", "fail", dangling and f"{dangling} changes have no snapshot or node", "none"),
            ("stale_compile_root", "warn", not root.is_dir() and f"{root} is gone", str(root)),
            (
                "settings",
                "fail",
                "; ".join([*workspace.config.problems, *_privacy_errors_of_neighbours(session)]),
                "all valid",
            ),
            ("remarks", "warn", "; ".join(workspace.remarks), "none"),
            ("files", "warn", "; ".join(skipped(session)), "all read"),
            (
                "tokens",
                "warn",
                estimated and "counts are estimates until cl100k_base is downloaded",
                "counted with cl100k_base",
            ),
        ]
        if workspace.settings.search.semantic:
            findings.append(("vectors", "warn", shortfall(workspace), f"{store.vectors.count()} texts embedded"))
    return [
        {"name": name, "status": status if problem else "pass", "detail": session.screen.message(str(problem or fine))}
        for name, status, problem, fine in findings
    ]


def _privacy_errors_of_neighbours(session: Session) -> list[str]:
    return [
        f"agents see nothing under {config.root} until this is mended: {config.privacy_errors[0]}"
        for config in Screen(session.workspace).neighbours
        if config.privacy_errors
    ]
