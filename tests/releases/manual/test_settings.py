"""Every setting is known where the manual allows it, and those that one call can show take effect."""

import re

import pytest

from remind_ls import Memory, RemindError
from tests.releases.manual.shapes import Some, Text, check
from tests.support.chat import Failure

# Each key has a legal value: mostly its default.
ANY_FILE = {
    "budgets.search": 900,
    "budgets.fetch": 900,
    "budgets.fetch_batch": 900,
    "budgets.tree": 10000,
    "budgets.related": 1000,
    "compile.max_file_size": "20MB",
    "compile.max_parallelism": 1,
    "compile.wall_clock_timeout": "1h30m",
    "formats.enabled": ["html", "json", "jsonl", "yaml", "toon"],
    "formats.include": [],
    "formats.exclude": [],
    "formats.max_file_size": "1MB",
    "temperature.enabled": True,
    "temperature.tick_interval": "5m",
    "temperature.decay_rate": 0.05,
    "temperature.access_boost": 0.15,
    "temperature.hot_threshold": 0.5,
    "temperature.cold_threshold": 0.1,
    "temperature.notify_threshold": 0.1,
    "temperature.summarize_rebound": 0.5,
    "temperature.cold_notify_limit": 50,
    "temperature.cold_notify_ttl": "1h",
    "rescan.enabled": True,
    "rescan.interval": "30s",
    "rescan.settle": "500ms",
    "search.language": "english",
    "search.recency_floor": 0.5,
    "agents.exclude": [],
    "redaction.custom": [],
    "server.logging.session_files.enabled": False,
    "server.logging.session_files.max_file_size": "10MB",
    "server.logging.level": "info",
    "server.logging.format": "text",
    "server.logging.output_path": "remind.log",
    "server.logging.buffer_size": 1000,
    "server.resources.debounce": "500ms",
    "server.resources.overrides": {},
    "server.sessions.flush_interval": "30s",
    "server.rescan_files.enabled": False,
    "server.rescan_files.max_file_size": "10MB",
    "episodes.decay.enabled": True,
    "episodes.decay.decay_interval": 20,
    "episodes.decay.decay_rate": 0.1,
    "episodes.auto_consolidate": True,
    "episodes.consolidation_threshold": 5,
    "episodes.consolidation_concepts_per_pass": 64,
    "episodes.ingest_buffer_size": 4000,
    "episodes.ingest_min_density": 0.4,
    "episodes.recall_budget": 2000,
    "memory.enabled": True,
    "links.style": "wiki",
    "links.path": "rooted",
    "links.extension": "never",
    "links.name": "slug",
    "notes.folder": "inbox",
    "notes.template": "winter.md",
    "daily.folder": "days",
    "daily.format": "YYYY-MM-DD",
    "daily.template": "winter.md",
}
USER_ONLY = {
    "compile.follow_symlinks": False,
    "search.semantic": False,
    "search.model": "Xenova/all-MiniLM-L6-v2",
    "search.reranker": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "agents.folder": "memory",
    "agents.edit_notes": False,
    "redaction.disable_builtin_kinds": [],
    "server.transport": "stdio",
    "server.listen": "127.0.0.1:0",
    "memory.consolidation.enabled": True,
    "memory.consolidation.schedule": "0 2 * * *",
    "memory.memoryCharLimit": 2200,
    "memory.userCharLimit": 1375,
    "llm.anthropic.model": "claude-sonnet-5-6",
    "llm.anthropic.ingest_model": "example",
    "llm.anthropic.base_url": "https://api.anthropic.com",
    "llm.anthropic.api_key": "example",
    "llm.anthropic.api_key_env": "ANTHROPIC_API_KEY",
    "llm.openai.model": "gpt-4.1",
    "llm.openai.ingest_model": "example",
    "llm.openai.base_url": "https://api.openai.com/v1",
    "llm.openai.api_key": "example",
    "llm.openai.api_key_env": "OPENAI_API_KEY",
    "llm.azure_openai.deployment_name": "example",
    "llm.azure_openai.ingest_deployment_name": "example",
    "llm.azure_openai.base_url": "https://example.invalid",
    "llm.azure_openai.api_key": "example",
    "llm.azure_openai.api_key_env": "AZURE_OPENAI_API_KEY",
    "llm.ollama.llm_model": "llama3.2",
    "llm.ollama.ingest_model": "example",
    "llm.ollama.url": "http://localhost:11434",
    "llm.provider": "none",
    "llm.timeout": "2m",
    "llm.retries": 2,
    "llm.thinking_tokens": 2048,
}
EDITOR_TOO = {
    "display.code_lens": True,
    "display.temperature": False,
    "display.tokens": False,
    "display.embeds": False,
    "display.completions": 50,
    "diagnostics.unwritten_note": "information",
    "diagnostics.missing_note": "warning",
    "diagnostics.missing_attachment": "warning",
    "diagnostics.missing_heading": "warning",
    "diagnostics.missing_block": "warning",
    "diagnostics.missing_footnote": "warning",
    "diagnostics.missing_label": "warning",
    "diagnostics.ambiguous_name": "hint",
    "diagnostics.wrong_case": "warning",
    "diagnostics.indirect_path": "warning",
    "diagnostics.duplicate_block_id": "warning",
    "diagnostics.duplicate_label": "information",
    "diagnostics.broken_heading": "warning",
    "diagnostics.orphan": "information",
    "diagnostics.stale_note": "information",
    "diagnostics.cold_node": "hint",
    "diagnostics.cold_min_tokens": 200,
    "diagnostics.cold_max_per_note": 5,
}
ALL = ANY_FILE | USER_ONLY | EDITOR_TOO

# fmt: off
# Settings, a method of `Memory`, its arguments, and the result that they bring about.
EFFECTS = [
    ({"budgets.search": 20}, "search", ["water"], {"hits": [], "omitted": 2}),
    ({"budgets.fetch": 20}, "fetch", ["compost.md:1"], {"omitted": 3}),
    ({"budgets.fetch_batch": 40}, "fetch_batch", [["compost.md:1"]], {"nodes": []}),
    ({"budgets.related": 20}, "related", ["tomatoes.md:5"], {"omitted": 1}),
    ({"compile.max_file_size": "70B"}, "search", ["worms"], {"hits": []}),
    ({"formats.enabled": []}, "search", ["zone"], {"hits": []}),
    ({"formats.include": ["*.json"]}, "search", ["zone"], {"hits": []}),
    ({"formats.exclude": ["*.yaml"]}, "search", ["zone"], {"hits": []}),
    ({"formats.max_file_size": "70B"}, "search", ["zone"], {"hits": []}),
    ({"temperature.summarize_rebound": 0.8}, "keep_warm", ["winter.md:3"], {"temperature": 0.8}),
    ({"temperature.hot_threshold": 0.9}, "search", ["is:hot"], {"hits": []}),
    ({"temperature.hot_threshold": 0.9, "temperature.cold_threshold": 0.6}, "search", ["is:cold"],
     {"hits": Some(dict)}),
    ({"agents.folder": "brain"}, "write", ["The gate sticks."], {"node": {"file": Text("brain/notes/")}}),
    ({"episodes.ingest_buffer_size": 500}, "ingest", ["We decided to use Postgres. " * 20], {"ids": [str]}),
    ({"memory.memoryCharLimit": 900, "memory.userCharLimit": 800}, "personal_files", [],
     {"files": [{"limit": 900}, {"limit": 800}]}),
    ({"memory.enabled": False}, "context", [], {"text": ""}),
    ({"links.style": "markdown", "links.path": "relative", "links.extension": "always"}, "similar", ["tomatoes.md:3"],
     {"hits": Some({"link": Text(r"\]\(beds/peppers\.md")})}),
    ({"daily.folder": "days", "daily.format": "DD.MM.YYYY"}, "daily", ["2026-05-03"], {"file": "days/03.05.2026.md"}),
]

# A problem's code, a note that has it, and its severity by default.
PROBLEMS = [
    ("unwritten-note", "[[nowhere]]", "information"),
    ("missing-note", "[text](nowhere.md)", "warning"),
    ("missing-attachment", "![text](nowhere.png)", "warning"),
    ("missing-heading", "[[compost#Slugs]]", "warning"),
    ("missing-block", "[[compost#^slugs]]", "warning"),
    ("missing-footnote", "Slugs.[^1]", "warning"),
    ("missing-label", "See [text][label].", "warning"),
    ("ambiguous-name", "[[twin]]", "hint"),
    ("wrong-case", "[text](Compost.md)", "warning"),
    ("indirect-path", "[text](peppers.md)", "warning"),
    ("duplicate-block-id", "One ^same\n\nTwo ^same", "warning"),
    ("duplicate-label", "[a]\n\n[a]: compost.md\n[a]: winter.md", "information"),
    ("broken-heading", "#\u00a0Slugs", "warning"),
]

# A provider, and its variables for the address, the key, the model and the model for `ingest`.
PROVIDERS = [
    ("anthropic", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", None, "ANTHROPIC_INGEST_MODEL"),
    ("openai", "OPENAI_BASE_URL", "OPENAI_API_KEY", None, "OPENAI_INGEST_MODEL"),
    ("azure_openai", "AZURE_OPENAI_API_BASE_URL", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_DEPLOYMENT_NAME",
     "AZURE_OPENAI_INGEST_DEPLOYMENT_NAME"),
    ("ollama", "OLLAMA_URL", None, "OLLAMA_LLM_MODEL", "OLLAMA_INGEST_MODEL"),
]
# fmt: on


def nested(settings):
    """`{"a.b": 1}` as a settings file has it: `{"a": {"b": 1}}`."""
    sections = {}
    for key, value in settings.items():
        *path, name = key.split(".")
        section = sections
        for part in path:
            section = section.setdefault(part, {})
        section[name] = value
    return sections


@pytest.fixture
def complaints(garden, caplog):
    """Opens the workspace, and returns what the `remind_ls` logger heard."""

    def listen():
        with Memory(garden.root) as memory:
            memory.stats()
        return "\n".join(record.getMessage() for record in caplog.records if record.name.startswith("remind_ls"))

    return listen


def test_the_users_file_takes_every_key(user_settings, complaints):
    user_settings(nested(ALL))
    assert complaints() == ""


def test_a_bad_value_or_an_unknown_key_is_named(user_settings, complaints):
    keys = [*ALL, "search.colour"]
    user_settings(nested({key: [[1]] for key in keys}))
    heard = complaints()
    assert [key for key in keys if key not in heard] == []


def test_a_workspace_sets_every_key_but_the_users_own(garden, complaints):
    garden.configure(**nested(ALL))
    heard = complaints()
    assert {key for key in ALL if re.search(rf"(?<![\w.]){re.escape(key)}\b", heard)} == set(USER_ONLY)


def test_an_editor_sets_its_keys(garden, editor):
    client = editor(options=nested(EDITOR_TOO | {"display.colour": True}))
    client.wait_for_message("display.colour")
    client.command("stats")
    heard = str(client.sent("window/showMessage") + client.sent("window/logMessage"))
    assert [key for key in EDITOR_TOO if f"{key} " in heard or f"{key}:" in heard] == []


def test_later_sources_win(garden, memory, user_settings):
    user_settings({"daily": {"folder": "user"}})
    assert memory.daily()["file"].startswith("user/")
    garden.configure(daily={"folder": "workspace"})
    assert memory.daily()["file"].startswith("workspace/")
    user_settings({"workspaces": {str(garden.root): {"daily": {"folder": "mine"}}}})
    assert memory.daily()["file"].startswith("mine/")


@pytest.mark.parametrize(("settings", "method", "arguments", "result"), EFFECTS, ids=["+".join(e[0]) for e in EFFECTS])
def test_a_setting_takes_effect(garden, user_settings, settings, method, arguments, result):
    garden.write({"service.yaml": "zone: " + "eu " * 40})
    user_settings(nested(settings))
    with Memory(garden.root) as memory:
        check(getattr(memory, method)(*arguments), result)


def test_each_problem_has_its_code_and_its_setting(garden, memory):
    garden.write({f"{code}.md": text + "\n" for code, text, _ in PROBLEMS} | {"a/twin.md": "A", "b/twin.md": "B"})
    for code, _, severity in PROBLEMS:
        check(memory.check(f"{code}.md")["problems"], [{"code": code, "severity": severity}], where=code)
    for code, _, _ in PROBLEMS:
        garden.configure(diagnostics={code.replace("-", "_"): "error"})
        check(memory.check(f"{code}.md")["problems"], [{"severity": "error"}], where=code)


def test_the_ignore_files_and_templates(garden, memory):
    garden.write({".gitignore": "beds/\nwinter.md\n", ".ignore": "compost.md\n", ".remindb/ignore": "!beds/\n"})
    assert {root["file"] for root in memory.tree()["roots"]} == {"tomatoes.md", "beds/peppers.md"}
    garden.write({".remindb/templates/daily-note.md": "{{title}}, {{date:dddd D MMMM}}, ${FOAM_DATE_YEAR}\n"})
    assert garden.read(memory.daily("2026-05-03")["file"]) == "2026-05-03, Sunday 3 May, 2026\n"


@pytest.mark.parametrize(("provider", "address", "key", "model", "ingest_model"), PROVIDERS)
def test_the_environment_chooses_a_model(garden, stand_in, monkeypatch, provider, address, key, model, ingest_model):
    variables = {"LLM_PROVIDER": provider, address: stand_in.origin, key: "a-key", model: "big", ingest_model: "small"}
    for name, value in variables.items():
        if name:
            monkeypatch.setenv(name, value)
    stand_in.answer({})
    with Memory(garden.root) as memory:
        memory.ingest("We decided to use Postgres.")
        with pytest.raises(RemindError) as failure:
            memory.end_session()
    assert failure.value.code == "model-answer"
    triage, *_, consolidation = stand_in.requests
    assert triage.body["model"] == "small"
    assert model is None or consolidation.body["model"] == "big"
    assert key is None or "a-key" in str(triage.headers)


def test_a_models_failures_have_their_codes(memory, stand_in, user_settings):
    user_settings({"llm": stand_in.settings()})
    memory.remember("Bees swarm in May")
    for answer, code in [
        (Failure(503), "model-unreachable"),
        (Failure(401), "model-refused"),
        (Failure(400, "This model's maximum context length is 4096 tokens"), "model-too-long"),
        ("Not JSON", "model-answer"),
    ]:
        stand_in.answer(answer)
        with pytest.raises(RemindError) as failure:
            memory.consolidate(force=True)
        assert failure.value.code == code


def test_the_flag_chooses_a_model(shell, stand_in, user_settings):
    user_settings({"llm": stand_in.settings(openai={"model": "chosen"}) | {"provider": "none"}})
    stand_in.answer({})
    shell.text("remember 'Bees swarm in May'")
    shell.text("consolidate --force --llm openai", status=1)
    assert stand_in.requests[0].body["model"] == "chosen"
