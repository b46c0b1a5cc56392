import inspect
import json
import sys
import threading
from typing import get_args

import pytest

from remind_ls.errors import UsageError
from remind_ls.models.chat import ModelError
from remind_ls.workspace.chat_model import chat_model, choose_model
from remind_ls.workspace.settings.schema import DEFINITIONS
from remind_ls.workspace.settings.sections.models import PROVIDERS
from tests.support.chat import DISCONNECT, HANG, TRICKLE, WEB_PAGE, Ending, Failure
from tests.support.vault import until

KEY = "a-key-of-no-known-shape-7731"
SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string", "maxLength": 20}},
    "required": ["colour"],
    "additionalProperties": False,
}
GOOD = {"colour": "blue"}
both_formats = pytest.mark.parametrize("provider", ["openai", "anthropic"])


def model_of(vault, **options):
    vault.workspace.reload_settings()
    return chat_model(vault.workspace, **options)


def ask(vault, text="The sky is blue."):
    return model_of(vault).ask("Name the colour.", text, SCHEMA, max_tokens=64)


def failure(vault, text="The sky is blue."):
    with pytest.raises(ModelError) as caught:
        ask(vault, text)
    return caught.value


@pytest.mark.parametrize(
    ("provider", "path", "key"),
    [
        ("openai", "/v1/chat/completions", KEY),
        ("azure_openai", "/openai/v1/chat/completions", KEY),
        ("ollama", "/api/chat", "none"),
        ("anthropic", "/v1/messages", KEY),
    ],
)
def test_each_provider_gets_its_own_key_and_the_schema(vault, stand_in, monkeypatch, provider, path, key):
    for other in PROVIDERS:
        monkeypatch.setenv(f"{other.upper()}_API_KEY", KEY if other == provider else "another provider's")
    stand_in.choose(provider).answer(GOOD)
    assert ask(vault) == GOOD
    (request,) = stand_in.requests
    assert request.path == path
    assert request.headers.get("x-api-key") == key or request.headers["authorization"] == f"Bearer {key}"
    assert "another provider's" not in json.dumps(request.headers)
    if provider == "anthropic":
        assert request.body["output_config"]["format"]["schema"]["required"] == ["colour"]
    elif provider == "ollama":
        assert request.body["format"] == SCHEMA
    else:
        assert request.body["response_format"]["json_schema"] == {"name": "answer", "schema": SCHEMA, "strict": True}


def test_neither_a_key_nor_a_repository_can_choose_a_model(vault, stand_in, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    vault.configure(llm=stand_in.settings())
    assert model_of(vault) is None
    assert any("llm.openai.base_url is ignored here" in problem for problem in vault.workspace.config.problems)


def test_an_argument_beats_the_environment_which_beats_the_file(vault, stand_in, monkeypatch):
    settings = stand_in.settings("ollama", ollama={"llm_model": "from-file"})
    (vault.workspace.home / "config.json").write_text(json.dumps({"llm": stand_in.settings() | settings}))
    assert model_of(vault).name == model_of(vault, for_ingest=True).name == "ollama:from-file"
    monkeypatch.setenv("OLLAMA_LLM_MODEL", "from-environment")
    monkeypatch.setenv("OLLAMA_INGEST_MODEL", "small")
    assert (model_of(vault).name, model_of(vault, for_ingest=True).name) == ("ollama:from-environment", "ollama:small")
    monkeypatch.setenv("LLM_PROVIDER", "openai")
    assert model_of(vault).name == "openai:gpt-6.1-terra"
    choose_model(vault.workspace, "ollama", ollama={"llm_model": "from-argument", "embedding_model": "not ours"})
    assert model_of(vault).name == "ollama:from-argument"
    choose_model(vault.workspace, "none")
    assert model_of(vault) is None


def test_another_programs_variable_neither_breaks_nor_undoes_a_choice(vault, home, monkeypatch, caplog):
    monkeypatch.setenv("LLM_PROVIDER", "gemini")
    assert model_of(vault) is None
    assert "LLM_PROVIDER is ignored" in caplog.text
    monkeypatch.setenv("LLM_PROVIDER", "ollama")
    (home / "config.json").write_text('{"llm": {"provider": "none"}}')
    assert model_of(vault) is None


@pytest.mark.parametrize(
    ("provider", "section", "expected"),
    [
        ("openai", {}, "set OPENAI_API_KEY"),
        ("anthropic", {"api_key_env": KEY}, "needs a key"),
        ("anthropic", {"api_key": KEY + "\nmore"}, "line break"),
        ("azure_openai", {"deployment_name": "one"}, "llm.azure_openai.base_url"),
        ("ollama", {"url": f"{KEY}:80"}, "http://"),
    ],
)
def test_a_choice_that_cannot_work_says_why_before_anything_is_sent(vault, provider, section, expected):
    choose_model(vault.workspace, provider, **{provider: section})
    with pytest.raises(ModelError, match=expected) as caught:
        chat_model(vault.workspace)
    assert KEY not in str(caught.value)


def test_bad_arguments_name_the_choices(vault):
    with pytest.raises(UsageError, match="anthropic, openai, azure_openai, ollama"):
        choose_model(vault.workspace, "gemini")
    with pytest.raises(UsageError, match="it has llm_model, ingest_model, url"):
        choose_model(vault.workspace, ollama={"model": "x"})


def test_a_missing_sdk_names_the_extra(vault, stand_in, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    stand_in.choose()
    assert "this adds the models extra: " in str(failure(vault))


@both_formats
@pytest.mark.parametrize(
    ("step", "code", "expected"),
    [
        (Failure(401, f"Incorrect key {KEY[:12]}***"), "model-refused", "refused the key"),
        (Failure(403, f"{KEY} may not"), "model-refused", "«redacted:key» may not"),
        (Failure(404, "no such model"), "model-refused", "no such model"),
        (Failure(400, "exceeds the available context size"), "model-too-long", "so long a text"),
        (Failure(429, "quota", (("Retry-After", "86400"),)), "model-unreachable", "HTTP 429"),
        (Failure(307, "", (("Location", "/elsewhere"),)), "model-refused", "redirects"),
        (WEB_PAGE, "model-answer", "not a chat reply"),
        ("Blue, I think.", "model-answer", "did not answer in JSON"),
        ('{"colour": NaN}', "model-answer", "did not answer in JSON"),
        ({"colour": 3}, "model-answer", "wrong shape at $.colour"),
        (Ending('{"colour": "bl', "length"), "model-answer", "cut off"),
        (Ending("", "refusal"), "model-answer", "declined"),
    ],
)
def test_a_lasting_failure_is_named_once_and_without_the_key(vault, stand_in, provider, step, code, expected):
    stand_in.choose(provider, retries=2, **{provider: {"api_key": KEY}}).answer(step)
    error = failure(vault)
    assert (error.code, len(stand_in.requests)) == (code, 1)
    assert expected in str(error)
    assert KEY[:12] not in str(error) + repr(model_of(vault).endpoint) + repr(vault.workspace.settings)


@both_formats
def test_passing_failures_are_retried_a_bounded_number_of_times(vault, stand_in, provider):
    busy = Failure(503, "overloaded", (("Retry-After", "0"),))
    stand_in.choose(provider, retries=2).answer(DISCONNECT, busy, GOOD, busy)
    assert ask(vault) == GOOD
    assert "overloaded" in str(failure(vault))
    assert len(stand_in.requests) == 6


@both_formats
@pytest.mark.parametrize("step", [HANG, TRICKLE], ids=["silent", "trickling"])
def test_the_time_out_bounds_the_whole_answer(vault, stand_in, provider, step):
    stand_in.choose(provider, timeout="200ms").answer(step)
    assert "did not answer within 0.2 s" in str(failure(vault))


def test_closing_the_workspace_does_not_wait_for_a_model(vault, stand_in):
    stand_in.choose(timeout="1h", retries=5).answer(HANG)
    stopping = vault.workspace.background.stopping
    threading.Thread(target=lambda: until(lambda: stand_in.requests) and stopping.set()).start()
    assert "closing" in str(failure(vault))


@both_formats
def test_a_server_without_schemas_is_asked_in_words(vault, stand_in, provider):
    wrapped = '<think>{hm}</think>\n```json\n{"colour": "blue"}\n```'
    stand_in.choose(provider).answer(Failure(400, "json_schema is not supported"), wrapped)
    assert ask(vault) == GOOD
    assert not {"response_format", "output_config"} & stand_in.requests[1].body.keys()
    assert '"required":["colour"]' in stand_in.requests[1].text


def test_secrets_never_reach_the_model(vault, stand_in):
    stand_in.choose().answer(GOOD)
    ask(vault, "Use AKIA" + "Q" * 16)
    assert stand_in.requests[0].text.endswith("Use «redacted:aws_access_key»")


def ollama_with(trained_on, read):
    """Treats a long prompt as Ollama does, at four characters to a token. `read` gains what the model saw."""

    def step(request):
        body = request.body if request.path == "/api/chat" else {}
        room = 4 * min(body.get("options", {}).get("num_ctx", 4096), trained_on)
        if len(request.text) > room and body.get("truncate") is False:
            return Failure(400, "the request exceeds the available context size")
        read.append(request.text[-room:])
        return GOOD

    return step


def test_ollama_gets_room_for_the_whole_prompt(vault, stand_in):
    read, long_text = [], "The sky is blue. " * 3000
    stand_in.choose("ollama", ollama={"url": stand_in.origin + "/v1"}).answer(ollama_with(131_072, read))
    assert ask(vault) == ask(vault, long_text) == GOOD
    assert "Name the colour." in read[1] and read[1].endswith(long_text)
    assert [request.body["options"]["num_ctx"] for request in stand_in.requests] == [8192, 32768]


@pytest.mark.parametrize(("trained_on", "sentences"), [(2048, 3000), (131_072, 50_000)])
def test_a_prompt_that_ollama_cannot_take_is_refused_and_not_cut(vault, stand_in, trained_on, sentences):
    read = []
    stand_in.choose("ollama").answer(ollama_with(trained_on, read))
    assert failure(vault, "The sky is blue. " * sentences).code == "model-too-long"
    assert read == []


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (Ending('{"colour": "bl', "length"), "cut off"),
        (Failure(404, "model 'llama3.2' not found"), "'llama3.2' not found"),
        (WEB_PAGE, "not a chat reply"),
    ],
)
def test_ollamas_failures_are_named(vault, stand_in, step, expected):
    stand_in.choose("ollama").answer(step)
    assert expected in str(failure(vault))


def test_the_sdks_know_the_default_models_and_announce_no_end():
    from anthropic.resources.messages.messages import DEPRECATED_MODELS
    from anthropic.types import Model
    from openai.types.shared import chat_model as openai_models

    claude, gpt = (DEFINITIONS[f"llm.{provider}.model"].default for provider in ("anthropic", "openai"))
    assert claude in get_args(get_args(Model)[0]) and claude not in DEPRECATED_MODELS
    current, heading, deprecated = inspect.getsource(openai_models).partition("Deprecated values:")
    assert heading and f'"{gpt}"' in current and f'"{gpt}"' not in deprecated


@pytest.mark.parametrize(("section", "effort"), [({}, "none"), ({"model": "another"}, None)])
def test_a_gateway_to_openai_is_asked_again_in_its_terms(vault, stand_in, section, effort):
    stand_in.choose(openai=section).answer(Failure(400, "Unsupported parameter", parameter="max_tokens"), GOOD)
    assert ask(vault) == GOOD
    body = stand_in.requests[1].body
    assert (body["max_completion_tokens"], body.get("reasoning_effort")) == (64, effort)
    assert not {"max_tokens", "temperature"} & body.keys()


@both_formats
def test_a_real_server(vault, llama, provider):
    llama.choose(provider)
    assert failure(vault, "word " * 6000).code == "model-too-long"
    if provider == "openai":
        assert list(ask(vault)) == ["colour"]
