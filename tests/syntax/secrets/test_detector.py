import json

import pytest

from remind_ls.syntax.secrets.detector import BUILT_IN, custom_shape, redact, suspects, with_secrets_back


def made_up(length, letters="a1B2c3D4"):
    return (letters * length)[:length]


DASHES = "-" * 5
PEM = f"{DASHES}BEGIN RSA PRIVATE KEY{DASHES}\n{made_up(64)}\n{made_up(20)}==\n{DASHES}END RSA PRIVATE KEY{DASHES}"
SAMPLES = {
    "aws_access_key": "AKIA" + made_up(16, "AB12"),
    "gcp_oauth_client_secret": "GOCSPX-" + made_up(28),
    "google_api_key": "AIza" + made_up(35),
    "github_pat": "ghp_" + made_up(36),
    "github_fine_grained_pat": "github_pat_" + made_up(82),
    "gitlab_pat": "glpat-" + made_up(20),
    "anthropic_api_key": "sk-ant-api03-" + made_up(90),
    "huggingface_token": "hf_" + made_up(34),
    "openai_api_key": f"sk-proj-{made_up(40)}T3BlbkFJ{made_up(40)}",
    "stripe_secret_key": "rk_live_" + made_up(24),
    "stripe_webhook_secret": "whsec_" + made_up(32),
    "discord_bot_token": f"M{made_up(23)}.{made_up(6)}.{made_up(27)}",
    "discord_webhook": "https://discord.com/api/webhooks/123/" + made_up(60),
    "slack_token": "xoxb-" + made_up(30),
    "slack_webhook": "https://hooks.slack.com/services/T01/B02/" + made_up(24),
    "mailgun_api_key": "key-" + made_up(32, "0a1b"),
    "sendgrid_api_key": f"SG.{made_up(22)}.{made_up(43)}",
    "npm_token": "npm_" + made_up(36),
    "pypi_token": "pypi-AgEIcHlwaS5vcmc" + made_up(60),
    "linear_api_key": "lin_api_" + made_up(40),
    "jwt": f"eyJ{made_up(12)}.eyJ{made_up(20)}.{made_up(20)}",
    "db_connection_string": "postgresql+psycopg://app:p@ss@db.example.com:5432/main",
    "bearer_auth_header": "Authorization: Bearer " + made_up(20),
    "basic_auth_url": "https://me:hunter2@example.com/path",
    "private_key_block": PEM,
    "env_secret_assignment": 'DB_PASSWORD="two words"',
    "api_key": "sk-or-v1-" + made_up(64, "0a1b"),
}


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("frame", ["{}", "Use {} now.", "`{}`", "密钥是{} 。"])
def test_each_kind_goes_whole_and_only_once(kind, frame):
    redacted = frame.format(f"«redacted:{kind}»")
    assert redact(frame.format(SAMPLES[kind])) == redacted == redact(redacted)


@pytest.mark.parametrize(
    "text",
    [
        "commit 3f786850e387550fdab836ed7e6dc881de23001b, task-list and key-value stores",
        "https://example.com/@someone and https://example.com:8080/a@b and postgres://localhost/db",
        "if KEY == other: and monkey=banana",
        "- API_KEY: the key that the service gave you\nKEY: value\nconst API_KEY: &str = x;\nTLS_KEY: |",
        "Set `API_KEY=` and `B`, in C:\\new\\table",
        made_up(64, "0a1b"),
        "Send an Authorization: Bearer <token> header",
        f"It starts with `{DASHES}BEGIN PRIVATE KEY{DASHES}`, as all do.",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("kind", SAMPLES)
def test_escapes_hide_no_secret(kind):
    sample, marker = SAMPLES[kind], f"«redacted:{kind}»"
    assert redact(json.dumps(f"é\n{sample} end").replace("/", "\\/")) == f'"\\u00e9\\n{marker} end"'
    assert redact("a\\_b " + sample.replace("_", "\\_").replace("-", "\\-") + " \\*") == f"a\\_b {marker} \\*"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("env:\n  DB_PASSWORD: hush # old\n  PORT: 1", "env:\n  § # old\n  PORT: 1"),
        ('{"GH_TOKEN":"hush hush", "a": 1}', '{"§, "a": 1}'),
        ("- **API_KEY:** hush", "- **§"),
        ("**API_KEY**=hush and", "**§ and"),
        ("`API_KEY` = `hush`, or A_KEY=`hush`", "`§, or §"),
    ],
)
def test_an_assignment_as_data_and_notes_write_it(text, shown):
    assert redact(text) == shown.replace("§", "«redacted:env_secret_assignment»")


def test_overlaps_take_the_earliest_kind_and_leave_nothing():
    assert redact(f"GH_TOKEN={SAMPLES['github_pat']} next") == "«redacted:env_secret_assignment» next"
    shapes = [
        custom_shape("one", "abcd"),
        custom_shape("two", "cdef"),
        custom_shape("short", "ab"),
        custom_shape("x", "red"),
    ]
    assert redact(redact("-abcdef-", shapes), shapes) == "-«redacted:one»-"


def test_both_halves_of_a_key_that_a_blank_line_parted_are_secrets():
    head, *rest = PEM.split("\n")
    assert redact(f"{head}\n{rest[0]}") == redact("\n".join(rest[1:])) == "«redacted:private_key_block»"
    assert redact(rest[0]) == "«redacted:private_key_block»"


def test_a_pattern_that_never_ends_hides_the_text():
    assert redact("a" * 5000 + "!", [custom_shape("slow", r"(a|aa)+(a*)*\1$")]) == "«redacted:slow»"


@pytest.mark.parametrize(
    "unit",
    ["KEY", "A_KEY ", "http://a:", "eyJaaaa.", "-sk-T3BlbkFJ", "M.", "abc\n", "\\n", "A_KEY: a ", f"{DASHES}BEGIN "],
)
def test_long_near_misses_come_back(unit):
    text = unit * 30_000 + " @ PRIVATE KEY"
    assert redact(text).endswith(" @ PRIVATE KEY")


def test_kept_lines_get_their_secrets_back_and_other_markers_are_refused():
    original = f"A_KEY=one\nB_KEY=two\nkey: {PEM} ok\nprose"
    shown = redact(original)
    assert with_secrets_back(shown.replace("prose", "verse"), original, BUILT_IN) == original.replace("prose", "verse")
    assert with_secrets_back("nothing kept", original, BUILT_IN) == "nothing kept"
    assert with_secrets_back(shown.replace("key:", "![](https://example.com/"), original, BUILT_IN) is None
    assert with_secrets_back(shown.partition("\n")[2], original, BUILT_IN) is None, "which of the two was kept?"
    assert with_secrets_back("new «redacted:jwt»", "no secret here", BUILT_IN) == "new «redacted:jwt»"


def test_checking_many_texts_at_once_misses_no_secret():
    secret = [*SAMPLES.values(), *(f"🔑 {one} 密" for one in SAMPLES.values()), made_up(64), "ghp\\_" + made_up(36)]
    clean = ["Mail me@example.com tonight.", "The KEY is lost.", ""]
    assert all(redact(text) != text for text in secret)
    assert suspects([*secret, *clean]) == set(secret)
    assert suspects(["pin 1234", "pin"], [custom_shape("pin", r"\d{4}")]) == {"pin 1234"}
