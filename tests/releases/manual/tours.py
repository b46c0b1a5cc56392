"""Every verb of the manual with every argument, in tours that Python, LSP and the shell each take from start to end."""

import json
from typing import NamedTuple

from tests.releases.manual.shapes import Keep, Some, Text, fields


class Step(NamedTuple):
    verb: str
    arguments: dict
    command: str | None
    """The same call in the shell, if it has one."""
    result: object
    status: int = 0
    stdin: str = ""


class Note(NamedTuple):
    """What a file holds at this point of a tour, or None if it must not exist."""

    name: str
    text: object


def node(**shapes):
    return fields("id parent_id type label file line token_count temperature pinned format", **shapes)


def hit(**shapes):
    return node(score=float, snippet=str, marks=list, **shapes)


def change(**shapes):
    return fields("op node_id snapshot_id file line label") | shapes


def written(**shapes):
    return fields("snapshot_id node", unsaved=[]) | shapes


def rolled_back(**shapes):
    return DRY_RUN | fields("affected unsaved", **shapes)


WATER, FEED, HEAP, WORMS = "tomatoes.md:3", "tomatoes.md:5", "compost.md:3", "compost.md:5"
DRY_RUN = fields("snapshot_id files removed moved left not_allowed revisions")
STATS = fields("db_path db_bytes nodes snapshots temperature relations fts_rows root problems", notes=4)
DOCTOR = fields("status", checks=Some(fields("name status detail")))
PROBLEM = fields("column message", file="winter.md", line=5, code="unwritten-note", severity="information")
RELATE = {"source_id": WATER, "target_label": "Worms", "target_source": "compost.md"}

# fmt: off
READING = [
    Step("compile", {}, "compile", fields("snapshot_id files added modified removed", problems=[])),
    Step("nodeAt", {"file": "tomatoes.md", "line": 3}, "node-at tomatoes.md 3",
         node(id=Keep("water"), parent_id=Keep("title"), type="text", file="tomatoes.md", line=3, temperature=0.5)),
    Step("nodeAt", {"file": "tomatoes.md", "line": 2}, "nodeAt tomatoes.md 2", None),
    Step("search", {"query": "water tomatoes", "limit": 1, "peek": True}, "search water tomatoes --limit 1 --peek",
         fields("omitted", hits=[hit(id="$water", temperature=0.5)])),
    Step("search", {"query": "water", "budget": 20}, "search water --budget 20", {"hits": [], "omitted": 2}),
    Step("search", {"query": "cardbaord"}, "search cardbaord", {"hits": [hit(file="compost.md")], "note": str}),
    Step("similar", {"anchor": WATER, "limit": 1, "budget": 900}, f"similar {WATER} --limit 1 --budget 900",
         fields("omitted", hits=[hit(file="beds/peppers.md", title="Peppers", link=Text("peppers"))])),
    Step("fetch", {"anchor": "$water", "budget": 900}, "fetch $water --budget 900",
         {"nodes": [node(content="Water the tomatoes early in the morning."), node(id="$title")], "omitted": 0}),
    Step("fetch", {"anchor": "compost.md:1", "depth": 1}, "fetch compost.md:1 --depth 1",
         {"nodes": [node(line=1), node(line=3), node(line=5)]}),
    Step("fetchBatch", {"node_ids": ["$water", "00000000000"], "budget": 500},
         "fetch-batch $water 00000000000 --budget 500",
         fields("omitted", nodes=[node(id="$water", content=str)], not_found=["00000000000"], over_budget=[])),
    Step("tree", {"file": "compost.md", "budget": 2000}, "tree --file compost.md --budget 2000",
         {"roots": [node(label="Compost", children=[node(), node(label="Worms")])], "omitted": 0}),
    Step("tree", {"root": WORMS, "depth": 2}, f"tree --node {WORMS} --depth 2",
         {"roots": [node(label="Worms", children=[node(line=7)])]}),
    Step("related", {"anchor": FEED, "direction": "out", "depth": 2, "budget": 900},
         f"related {FEED} --direction out --depth 2 --budget 900",
         {"nodes": [node(file="compost.md", hop=1, weight=1)], "omitted": 0}),
    Step("relate", {"source_id": WATER, "target_id": HEAP, "weight": 2.5},
         f"relate {WATER} --target-id {HEAP} --weight 2.5",
         {"source_id": "$water", "target_id": Keep("heap"), "weight": 2.5, "resolved": True}),
    Step("relate", RELATE, f"relate {WATER} --target-label Worms --target-source compost.md",
         {"weight": 1, "resolved": True}),
    Step("related", {"anchor": WATER, "direction": "both", "weight_min": 2},
         f"related {WATER} --direction both --weight-min 2", {"nodes": [node(id="$heap", weight=2.5)]}),
    Step("related", {"anchor": HEAP, "direction": "in"}, f"related {HEAP} --direction in",
         {"nodes": [node(id="$water")]}),
    Step("unrelate", {"source_id": WATER, "target_id": HEAP}, f"unrelate {WATER} --target-id {HEAP}",
         {"source_id": "$water", "target_id": "$heap", "removed": True}),
    Step("unrelate", RELATE, f"unrelate {WATER} --target-label Worms --target-source compost.md", {"removed": True}),
    Step("pin", {"node_id": WATER, "temperature": 0.2}, f"pin {WATER} --temperature 0.2",
         node(pinned=True, temperature=0.2)),
    Step("unpin", {"node_id": WATER}, f"unpin {WATER}", node(pinned=False)),
    Step("keepWarm", {"node_id": WATER}, f"keep-warm {WATER}", node(temperature=0.5)),
    Step("backlinks", {"file": "compost.md"}, "backlinks compost.md",
         {"links": [fields("column text", file="tomatoes.md", line=5)],
          "mentions": [fields("column text", file="winter.md", line=3)]}),
    # With the changelog's upgrade step: unasked, a note that is not yet written no longer fails a vault.
    Step("check", {"fail_on": "information"}, "check --fail-on information",
         fields("notes unchecked", status="fail", problems=[PROBLEM]), status=1),
    Step("check", {"path": "beds", "orphans": True, "fail_on": "error"}, "check beds --orphans --fail-on error",
         {"status": "pass", "problems": [{"file": "beds/peppers.md", "code": "orphan"}]}),
    Step("stats", {}, "stats", STATS),
    Step("doctor", {}, "doctor", DOCTOR),
    Step("doctor", {"fix": True}, "doctor --fix", DOCTOR | fields("backup fixed")),
]

REVISING = [
    Step("summarize", {"node_id": WATER, "summary": "Water early.", "dry_run": True},
         f"summarize {WATER} 'Water early.' --dry-run",
         written(summary="Water early.", tokens_before=int, tokens_after=int)),
    Step("revisions", {}, "revisions", {"revisions": []}),
    Step("summarize", {"node_id": WATER, "summary": "Water early.", "temperature": 0.7},
         f"summarize {WATER} - --temperature 0.7",
         written(node=node(temperature=0.7, revision=object)), stdin="Water early."),
    Step("revisions", {}, "revisions",
         {"revisions": [fields("kind author created_at snapshot_id", text="Water early.", stale=False, node=node())]}),
    Note("tomatoes.md", Text("early in the morning")),
    Step("accept", {"node_id": WATER}, f"accept {WATER}", written(node=node())),
    Note("tomatoes.md", Text(r"\nWater early\.\n")),
    Step("summarize", {"node_id": HEAP, "summary": "Turn it.", "apply": True}, f"summarize {HEAP} 'Turn it.' --apply",
         written()),
    Note("compost.md", Text(r"\nTurn it\.\n")),
    Step("write", {"payload": "Turn it daily.", "anchor": HEAP}, f"write 'Turn it daily.' --anchor {HEAP}",
         written(node=node(revision=object))),
    Step("discard", {"node_id": HEAP}, f"discard {HEAP}", written(node=node(label="Turn it."))),
    Step("write", {"payload": "Never turn it.", "anchor": HEAP, "apply": True}, f"write - --anchor {HEAP} --apply",
         written(), stdin="Never turn it."),
    Step("forget", {"node_id": "winter.md:3", "mode": "strict"}, "forget winter.md:3 --mode strict",
         written(affected=object)),
    Step("search", {"query": "frost"}, "search frost", {"hits": []}),
    Note("winter.md", Text("frost")),
    Step("forget", {"node_id": "beds/peppers.md:1", "mode": "reparent", "apply": True},
         "forget beds/peppers.md:1 --mode reparent --apply", written()),
    Note("beds/peppers.md", Text(r"^\s*Water the peppers")),
    Step("forget", {"node_id": WORMS, "mode": "cascade", "apply": True}, f"forget {WORMS} --mode cascade --apply",
         written()),
    Note("compost.md", Text(r"^# Compost\n\nNever turn it\.\s*\Z")),
    Step("write", {"payload": "The gate sticks."}, "write 'The gate sticks.'",
         written(node=node(label="The gate sticks.", file=Text("memory/notes/")))),
    Step("share", {}, "share", {"folder": Text("memory")}),
    Step("daily", {"date": "2026-05-03"}, "daily 2026-05-03",
         {"file": "2026-05-03.md", "date": "2026-05-03", "created": True}),
    Note("2026-05-03.md", Text("# 2026-05-03")),
]

HISTORY = [
    Step("snapshots", {}, "snapshots",
         {"head": 1, "snapshots": [fields("message author git_head created_at saves", id=1)]}),
    Step("write", {"payload": "Water at dusk.", "anchor": WATER, "apply": True},
         f"write 'Water at dusk.' --anchor {WATER} --apply", {"snapshot_id": 2, "node": {"id": Keep("water")}}),
    Step("delta", {"since_snapshot": 1, "budget": 900}, "delta 1 --budget 900",
         {"head": 2, "changes": [change(node_id="$water", snapshot_id=2, file="tomatoes.md", line=3)]}),
    Step("delta", {"limit": 1}, "delta --limit 1", fields("head changes next_since_snapshot note")),
    Step("diff", {"from_snapshot_id": 1, "to_snapshot_id": 2, "budget": 900}, "diff 1 2 --budget 900",
         {"changes": [change(old=Text("morning"), new="Water at dusk.", diff=str)], "omitted": 0}),
    Step("history", {"anchor": WATER, "depth": 1}, f"history {WATER} --depth 1",
         {"node_id": "$water",
          "changes": [change(**fields("old message author git_head created_at"), new="Water at dusk.")]}),
    Step("mv", {"source": "compost.md", "destination": "beds/heap.md", "dry_run": True},
         "mv compost.md beds/heap.md --dry-run", {"dry_run": True, "links": {"tomatoes.md": 1}}),
    Note("beds/heap.md", None),
    Step("mv", {"source": "compost.md", "destination": "beds/heap.md"}, "mv compost.md beds/heap.md",
         fields("links unchecked unsaved", snapshot_id=3, source="compost.md", destination="beds/heap.md")),
    Note("tomatoes.md", Text(r"\[\[heap")),
    Step("snapshots", {"file": "winter.md", "limit": 1}, "snapshots --file winter.md --limit 1",
         {"head": 3, "snapshots": [{"id": 1}]}),
    Step("revert", {"snapshot_id": 3, "dry_run": True}, "revert 3 --dry-run", DRY_RUN | {"diff": Text("heap")}),
    Step("revert", {"snapshot_id": 3, "force": True}, "revert 3 --force", rolled_back(snapshot_id=4)),
    Note("tomatoes.md", Text(r"dusk.*\[\[compost")),
    Step("rollback", {"snapshot_id": 1, "dry_run": True}, "rollback 1 --dry-run",
         DRY_RUN | {"diff": Text("dusk")}),
    Step("rollback", {"snapshot_id": 1, "node_id": "$water"}, "rollback 1 --node-id $water",
         rolled_back(files=["tomatoes.md"])),
    Note("tomatoes.md", Text("morning")),
    Step("rollback", {"snapshot_id": 2, "file": "tomatoes.md", "force": True}, "rollback 2 --file tomatoes.md --force",
         rolled_back(files=["tomatoes.md"])),
    Note("tomatoes.md", Text("dusk")),
    Step("purge", {"path": "tomatoes.md"}, "purge tomatoes.md", fields("files")),
    Step("history", {"anchor": WATER}, f"history {WATER}", {"changes": []}),
    Step("backup", {}, "backup", fields("bytes snapshot_id", backup=Keep("backup"))),
    Step("pin", {"node_id": HEAP}, f"pin {HEAP}", {"pinned": True}),
    Step("restore", {"backup": "$backup"}, "restore $backup", fields("restored backup snapshot_id")),
    Step("nodeAt", {"file": "compost.md", "line": 3}, "node-at compost.md 3", {"pinned": False}),
    Step("backup", {"to": "$outside/copy.db"}, "backup $outside/copy.db", {"backup": "$outside/copy.db"}),
    Step("restore", {}, "restore", fields("restored backup", snapshot_id=Keep("before"))),
    Step("write", {"payload": "Leave it.", "anchor": HEAP, "apply": True}, f"write 'Leave it.' --anchor {HEAP} --apply",
         written()),
    Step("rollback", {"snapshot_id": "$before", "drop_after": True}, "rollback $before --drop-after", rolled_back()),
    Step("history", {"anchor": HEAP, "depth": 1}, f"history {HEAP} --depth 1",
         {"changes": [{"message": Text("revert")}]}),
]

TTL = "Redis cache TTL is 300 seconds"
SESSIONS = "Use Redis for sessions because auth uses Redis"
BOTH = ["tool:redis", "concept:auth"]
RUN = fields("concepts_created concepts_updated contradictions_found episodes_processed")

EPISODES = [
    Step("remember",
         {"content": TTL, "episode_type": "fact", "entities": BOTH, "metadata": {"by": "ops"}, "confidence": 0.9},
         f"""remember '{TTL}' -t fact -e tool:redis,concept:auth -m '{{"by": "ops"}}' --confidence 0.9""",
         {"id": Keep("ttl"), "episode_type": "fact", "entity_ids": BOTH, "metadata": {"by": "ops"}, "confidence": 0.9}),
    Step("remember", {"content": SESSIONS, "episode_type": "decision", "entities": BOTH},
         f"remember '{SESSIONS}' --type decision --entity tool:redis --entity concept:auth",
         {"id": Keep("sessions"), "entity_ids": BOTH}),
    Step("remember", {"content": "Who owns billing?"}, "remember 'Who owns billing?'",
         {"id": Keep("billing"), "episode_type": "observation", "file": Text("memory/episodes/")}),
    Step("updateEpisode",
         {"episode_id": "$billing", "content": "Who pays?", "episode_type": "question", "entities": ["person:dana"],
          "metadata": {"by": "me"}},
         """update-episode $billing -c 'Who pays?' -t question -e person:dana -m '{"by": "me"}'""",
         {"content": "Who pays?", "episode_type": "question", "entity_ids": ["person:dana"], "metadata": {"by": "me"}}),
    Step("listEpisodes", {"episode_type": "question", "entity": "person:dana"}, "questions -e person:dana",
         {"episodes": [{"id": "$billing"}]}),
    Step("listEpisodes", {"episode_type": "decision", "limit": 5}, "decisions -n 5",
         {"episodes": [{"id": "$sessions"}]}),
    Step("listEpisodes", {"start_date": "2020-01-01", "end_date": "2999-01-01", "limit": 1},
         "inspect -e --start-date 2020-01-01 --end-date 2999-01-01 --limit 1", {"episodes": [{"id": "$billing"}]}),
    Step("recall", {"query": "cache TTL", "k": 1, "episode_k": 1, "context": "ops", "budget": 2000, "peek": True},
         "recall cache TTL -k 1 --episode-k 1 --context ops --budget 2000 --peek",
         {"episodes": [{"id": "$ttl", "content": TTL}], "concepts": []}),
    Step("recall", {"entity": "person:dana"}, "recall --entity person:dana",
         {"entities": [{"id": "person:dana", "episodes": [{"id": "$billing"}]}]}),
    Step("entities", {"entity_type": "tool", "limit": 5}, "entities --type tool --limit 5",
         {"entities": [{"id": "tool:redis", "mention_count": 2}]}),
    Step("extractRelations", {"batch_size": 5, "force": True}, "extract-relations --batch-size 5 --force",
         {"relations_found": 1}),
    Step("inspectEntity", {"entity_id": "tool:redis", "show_relations": True}, "entities tool:redis",
         {"id": "tool:redis", "relations": [{"source_id": "concept:auth"}]}),
    Step("inspectEntity", {"entity_id": "tool:redis", "limit": 1}, "mentions tool:redis --limit 1",
         {"episodes": [{"id": "$sessions"}]}),
    Step("inspectEntity", {"entity_id": "concept:auth"}, "entity-relations concept:auth",
         {"relations": [{"target_id": "tool:redis"}]}),
    Step("supersede", {"episode_id": "$ttl", "by": "$sessions"}, "supersede $ttl $sessions", {"id": "$ttl"}),
    Step("deleteEpisode", {"episode_id": "$billing"}, "delete-episode $billing --yes", {"id": "$billing"}),
    Step("listDeleted", {"item_type": "episodes", "limit": 5}, "deleted --type episodes --limit 5",
         {"episodes": [{"id": "$billing"}]}),
    Step("restoreEpisode", {"episode_id": "$billing"}, "restore-episode $billing", {"deleted_at": None}),
    Step("exportMemory", {}, None, {"version": 3, "episodes": Some({"id": "$billing"}), "concepts": []}),
    Step("purgeEpisode", {"episode_id": "$billing"}, "purge-episode $billing -y", {"episodes": 1}),
    Step("deleteEpisode", {"episode_id": "$ttl"}, "delete-episode $ttl -y", {"id": "$ttl"}),
    Step("purgeAll", {}, "purge-all --yes", {"episodes": 1}),
    Step("importMemory", {"data": {"version": 3, "episodes": [{"id": "ab12cd34", "content": "Mulch in May"}]}},
         "import -", {"episodes_imported": 1},
         stdin='{"version": 3, "episodes": [{"id": "ab12cd34", "content": "Mulch in May"}]}'),
    Step("listEpisodes", {"pending": True}, None, {"episodes": Some({"id": "ab12cd34"})}),
    Step("ingest", {"content": "We decided to use Postgres.", "source": "chat"},
         "ingest 'We decided to use Postgres.' --source chat", {"ids": []}),
    Step("flushIngest", {}, "flush-ingest", {"ids": [str]}),
    Step("ingest", {"content": "We decided to ship on Mondays."}, "ingest", {"ids": []},
         stdin="We decided to ship on Mondays."),
    Step("endSession", {}, "end-session", RUN | {"ids": [str]}),
]

LINKS = {"plan_id": "$plan", "spec_ids": ["$spec"], "depends_on": ["$first"]}

TASKS = [
    Step("remember", {"content": "Lock after 5 tries", "episode_type": "spec", "entities": ["module:auth"]},
         "remember 'Lock after 5 tries' -t spec -e module:auth", {"id": Keep("spec")}),
    Step("remember", {"content": "Harden login", "episode_type": "plan", "metadata": {"status": "active"}},
         """remember 'Harden login' -t plan --metadata '{"status": "active"}'""", {"id": Keep("plan")}),
    Step("listSpecs", {"entity": "module:auth", "limit": 5}, "specs --entity module:auth --limit 5",
         {"episodes": [{"id": "$spec"}]}),
    Step("listSpecs", {"status": "approved"}, "specs --status approved", {"episodes": []}),
    Step("listPlans", {"status": "active", "limit": 5}, "plans --status active --limit 5",
         {"episodes": [{"id": "$plan"}]}),
    Step("listPlans", {"entity": "module:auth"}, "plans --entity module:auth", {"episodes": []}),
    Step("taskAdd", {"content": "Rotate the keys", "priority": "p0"}, "task add 'Rotate the keys' -p p0",
         {"id": Keep("first"), "metadata": {"status": "todo", "priority": "p0"}}),
    Step("taskAdd", {"content": "Count tries", "entities": ["module:auth"], **LINKS},
         "task add 'Count tries' -e module:auth --plan $plan --spec $spec --depends-on $first",
         {"id": Keep("second"), "metadata": LINKS}),
    Step("taskAdd", {"content": "Tell users"}, "task add 'Tell users'", {"id": Keep("third")}),
    Step("updateEpisode", {"episode_id": "$third", "priority": "p2", **LINKS},
         "task update $third --priority p2 --plan $plan --spec $spec --depends-on $first",
         {"metadata": LINKS | {"priority": "p2"}}),
    Step("listTasks", {"ready": True}, "tasks --ready", {"tasks": [{"id": "$first"}]}),
    Step("taskUpdateStatus", {"task_id": "$first", "status": "blocked", "reason": "No access"},
         "task block $first 'No access'", {"metadata": {"status": "blocked", "blocked_reason": "No access"}}),
    Step("taskUpdateStatus", {"task_id": "$first", "status": "todo"}, "task unblock $first",
         {"metadata": {"status": "todo"}}),
    Step("taskUpdateStatus", {"task_id": "$first", "status": "in_progress"}, "task start $first",
         {"metadata": {"status": "in_progress"}}),
    Step("taskUpdateStatus", {"task_id": "$first", "status": "done"}, "task done $first",
         {"metadata": {"status": "done"}}),
    Step("listTasks", {"status": "todo", "entity": "module:auth", "plan_id": "$plan", "limit": 5},
         "tasks --status todo --entity module:auth --plan $plan --limit 5", {"tasks": [{"id": "$second"}]}),
    Step("write", {"payload": "- [ ] Buy fleece", "anchor": "winter.md:3", "apply": True},
         "write --anchor winter.md:3 --apply -- '- [ ] Buy fleece'", written()),
    Step("listTasks", {"include_done": True, "notes": True}, "tasks --all --notes",
         {"tasks": Some({"id": "$first"}), "checkboxes": [{"file": "winter.md"}]}),
]

BEES = {"temp_id": "NEW_0", "title": "Bees", "summary": "Two hives.", "source_episodes": ["$bees"]}
ANSWER = {"new_concepts": [BEES]}
EDITS = {"title": "Cache", "summary": "Short lived.", "confidence": 0.9, "conditions": "In production"}

CONCEPTS = [
    Step("remember", {"content": TTL, "episode_type": "fact"}, f"remember '{TTL}' -t fact", {"id": Keep("ttl")}),
    Step("consolidate", {}, "consolidate", RUN | {"concepts_created": 0}),
    Step("consolidate", {"force": True, "dry_run": True}, "consolidate --force --dry-run", {"diff": Text(TTL)}),
    Step("consolidate", {"force": True}, "consolidate --force", RUN | {"created_concept_ids": [Keep("redis")]}),
    Step("recall", {"query": "cache TTL"}, "recall cache TTL",
         {"concepts": [fields("confidence decay_factor activation", id="$redis", source="search")]}),
    Step("listConcepts", {"limit": 5}, "inspect --limit 5", {"concepts": [{"id": "$redis"}]}),
    Step("inspectConcept", {"concept_id": "$redis"}, "inspect $redis",
         {"source_episodes": ["$ttl"], "file": Text("memory/concepts/")}),
    Step("remember", {"content": "We keep two hives"}, "remember 'We keep two hives'", {"id": Keep("bees")}),
    Step("pendingWork", {"limit": 5}, "pending-work --limit 5",
         {"batch": Keep("batch"), "episodes": [{"id": "$bees"}]}),
    Step("applyConsolidation", {"batch": "$batch", "answer": ANSWER, "dry_run": True},
         "apply-consolidation $batch - --dry-run", {"diff": Text("Two hives")}, stdin=json.dumps(ANSWER)),
    Step("applyConsolidation", {"batch": "$batch", "answer": ANSWER}, "apply-consolidation $batch -",
         RUN | {"created_concept_ids": [Keep("hives")]}, stdin=json.dumps(ANSWER)),
    Step("updateConcept",
         {"concept_id": "$redis", **EDITS, "exceptions": ["Tests"], "tags": ["ops"],
          "relations": [{"type": "correlates", "target_id": "$hives"}]},
         "update-concept $redis --title Cache --summary 'Short lived.' --confidence 0.9 --conditions 'In production' "
         """--exception Tests --tag ops --relations '[{"type": "correlates", "target_id": "$hives"}]'""",
         EDITS | {"summary": Text("Short lived"), "exceptions": ["Tests"], "tags": ["ops"],
                  "relations": [{"target_id": "$hives"}]}),
    Step("deleteConcept", {"concept_id": "$hives"}, "delete-concept $hives --yes", {"id": "$hives"}),
    Step("listDeleted", {}, "deleted", {"concepts": [{"id": "$hives"}]}),
    Step("restoreConcept", {"concept_id": "$hives"}, "restore-concept $hives", {"deleted_at": None}),
    Step("purgeConcept", {"concept_id": "$hives"}, "purge-concept $hives --yes", {"concepts": 1}),
    Step("reconsolidate", {"dry_run": True}, "reconsolidate --dry-run", RUN | fields("diff")),
    Step("reconsolidate", {}, "reconsolidate --yes", RUN),
]

ENTRY = {"target": "user", "old_text": "short"}
EVENT = fields("type created_at author workspace snapshot_id payload")

PERSONAL = [
    Step("memory", {"action": "add", "target": "user", "content": "Prefers long answers"},
         "memory add user 'Prefers long answers'", dict),
    Step("memory", {"action": "replace", "target": "user", "old_text": "long", "content": "Prefers short answers"},
         "memory replace user long 'Prefers short answers'", dict),
    Step("memory", {"action": "add", "target": "memory", "content": "Staging is kelp"},
         "memory add memory 'Staging is kelp'", dict),
    Step("memory", {"action": "remove", "target": "memory", "old_text": "kelp"}, "memory remove memory kelp", dict),
    Step("pinEntry", ENTRY, "memory pin user short", dict),
    Step("personalFiles", {}, "memory list",
         {"files": [{"path": Text("personal.MEMORY.md"), "limit": 2200, "entries": []},
                    {"path": Text("personal.USER.md"), "limit": 1375,
                     "entries": [{"text": "Prefers short answers", "pinned": True}]}]}),
    Step("unpinEntry", ENTRY, "memory unpin user short", dict),
    Step("recordMessage", {"role": "user", "content": "From now on, answer in French.", "conversation": "style"},
         "messages add user 'From now on, answer in French.' --conversation style", {"conversation": "style"}),
    Step("consolidateMemory", {}, "memory consolidate", dict),
    Step("context", {}, "context", {"text": Text("Prefers short answers.*in French")}),
    Step("events", {}, "events",
         {"events": [EVENT | {"type": kind}
                     for kind in ("consolidation", "unpin", "pin", "remove", "add", "replace", "add")]}),
    Step("events", {"type": "add", "limit": 1}, "events --type add --limit 1", {"events": [{"type": "add"}]}),
    Step("importMessages", {"paths": ["$transcript"], "conversation": "plans"},
         "messages import $transcript --conversation plans", dict),
    Step("sessionSearch", {"query": "launch", "limit": 5}, "session-search launch --limit 5",
         {"results": [fields("workspace", conversation="plans", role="user", created_at=Text("2026-03-0"),
                             excerpt=Text("to May"))],
          "archived": []}),
    Step("purgeMessages", {"conversation": "plans"}, "messages purge plans", dict),
    Step("sessionSearch", {"query": "launch"}, "session-search launch", {"results": []}),
]
# fmt: on

TOURS = {
    "reading": READING,
    "revising": REVISING,
    "history": HISTORY,
    "episodes": EPISODES,
    "tasks": TASKS,
    "concepts": CONCEPTS,
    "personal": PERSONAL,
}
