"""The forms in which people write secrets down, and the text that only looks like them. Every value is made up."""

import json
import random

import pytest

from remind_ls.syntax.secrets.detector import BUILT_IN, MARKER, find_secrets, redact, suspects, with_secrets_back

CHOSEN = "hunter2x9"
RANDOM = "q7Zk2Lw9Xv4Tb8Nc1Rd6Hs3Jf5Mg0Py7Ue2Ka9Wz"
HEX = "9f3a7c1e5b2d8046" * 4

# `§` stands for the secret. Under these names even a plain word is one.
SURE_FORMS = [
    *("p/w: §", "Wifi P/W: §", "clave: §", "Parola: §", "mdp : §", "password%3D§", "?u=a%3Fpassword%3d§%26b%3D1"),
    *("password:&nbsp;§", r"net use Z: \\nas\docs § /user:ann", r"NET USE \\nas\docs /USER:ann §"),
    *("salasana: §", "Şifre: §", "WIFI:S:home;T:WPA;P:§;;", "7z a -p§ a.7z", "smbclient -U ann%§ //nas/a"),
    *("lftp -u ann,§ host", "DB_PSWD=§", "kind: Secret\ndata:\n  url: §", "stringData:\n  a.conf: |\n    §"),
    *("| Password: | § |", "| **Password:** | § |\n|---|---|\n| User: | ann |", "pw: §", "user: ann pass: §"),
    *("## Wifi password\n\n```\n§\n```", "Password:\n`§`", "Password for the office guest wifi network: §"),
    *("passwords: first, §", "passwords: a1, b2 and §", "| User | Pass |\n|---|---|\n| ann | § |", "Reset password: §"),
    *("site,password,\nmail,§,", "site;password\nbank;-\n\nmail;§;"),
    *("The password is §.", "The password is: §", 'password "§";', 'password <- "§"', "secret: §"),
    *("AWS Secret Access Key [None]: §", "echo § | sudo -S ls", 'echo "ann:§" | chpasswd'),
    *("password: §", "Password = §", "PASSWORD: §", "PassWord:§", "passwd=§", "passphrase: §", "password := '§'"),
    *("aws_secret_access_key = §", "DB_PASS=§", "export db_pwd='§'", "PGPASSWORD=§ psql", "set SMTP_PW=§"),
    *('api_key = "§"', "apiKey: '§',", "x-api-key: §", "API key: §", "APIKEY=§", "Client secret: §", "clientSecret: §"),
    *('{"password":"§","user":"ann"}', "{'secret': '§'}", "{user: ann, password: §}", "'password' => '§',"),
    *("spring.datasource.password=§", '$password = "§";', 'config["db"]["password"] = "§"', '$env:DB_PASS = "§"'),
    *('password: str = "§"', 'const API_KEY: &str = "§";', 'var password string = "§"', 'connect(password="§")'),
    *("define('DB_PASSWORD', '§');", 'user.setPassword("§")', 'password = """§"""', "password = “§”"),
    *("**Password:** §", "**Password**: `§`", "- *Wifi password:* §", "__Password__: §", "<b>Password:</b> §"),
    *("> Password: **§**", "password:: §", "[password:: §]", "Password (admin): §", "Password for the router: §"),
    *("password: § # old", "Password: § (since May)", "user: ann, password: §, host: db", "The password is `§`."),
    *("Server=db;User Id=sa;Password=§;Encrypt=true", "Driver={x};Uid=ann;Pwd=§;", "AccountName=a;AccountKey=§;"),
    *("host=db password=§ dbname=app", "jdbc:mysql://db/app?user=ann&password=§&ssl=true"),
    *("https://example.com/v1?api_key=§&page=2", "[link](https://example.com/?access_token=§)"),
    *("ftp://ann:§@host", "sftp://ann:§@host/dir", "smtp://ann@example.com:§@host:587", "redis://:§@cache"),
    *("socks5://ann:a/§@proxy", "ann:§@tcp(db:3306)/app", "//registry.example.com/:_authToken=§"),
    *("<password>§</password>", '<db:Password type="plain">§</db:Password>', "<password><![CDATA[§]]></password>"),
    *('<add key="ApiKey" value="§"/>', '<user name="ann" password="§"/>', '<property name="password">§</property>'),
    *(
        "<key>Password</key>\n<string>§</string>",
        "<tr><td>Password</td><td>§</td></tr>",
        "<password>\n  §\n</password>",
    ),
    *("- name: DB_PASSWORD\n  value: §", '{"name": "db_pass", "value": "§"}', "password:\n  value: §"),
    *("password: |\n  §\nuser: ann", "password: >-\n  §", "password:\n  §", "passwords:\n  - §\n  - other"),
    *("passwords:\n  ann: §", "secrets:\n  stripe: §", '"api_keys": ["§", "b"]', '"passwords": {\n  "ann": "§"\n}'),
    *('[passwords]\nann = "§"', "password: &shared §", "- Password:\n  - §", "DB_PASSWORD: § # old"),
    *("tool --password §", "tool --password=§ --verbose", "tool --api-key '§'", "mysql -u root -p§ app"),
    *("sshpass -p '§' ssh host", "curl -s -u ann:§ https://example.com", "docker login -u ann -p §"),
    *("redis-cli -h cache -a §", "docker run -e MYSQL_PWD=§ mysql", "java -Ddb.password=§ -jar a.jar"),
    *("ENV DB_PASSWORD §", "machine example.com login ann password §", "CREATE USER a WITH PASSWORD '§';"),
    *("CREATE USER a IDENTIFIED BY '§';", "openssl enc -pass pass:§", "curl \\\n  --user 'ann:§' \\\n  example.com"),
    *("| Password | § |", "| **API key** | `§` |", "| Site | Password |\n|---|---|\n| mail | § |"),
    *("Site | Password | Note\n-|-|-\nmail | § | old", "site,user,password\nmail,ann,§", "Site\tPassword\nmail\t§"),
    *("Passwort: §", "Пароль: §", "密码：§", "mot de passe : §", "db\\_password: §", "password: §\r\nuser: ann\r\n"),
    *("password\t= §", "password      = §", "Password:\xa0§", "user = ann\npass = '§'", "PASSWORD = §"),
]
# Here the value must not be a plain word.
LIKELY_FORMS = [
    *("ann:§@db.example.com", "scp a root:§@nas:/a", "totp: §", "door code: §", "Access code: §", "password&nbsp;§"),
    *("la clave: §", "accessCode = '§'"),
    *("pswd: §", "pword: §", "passw: §", "GH_PAT=§", "masterauth: §", "Authorization: Splunk §"),
    *("Password Gmail: §", "Пароль от wifi: §", "**Passwort für den Router:** §", "API key Stripe live: §"),
    *("password: abc123x (old), § (new)", "password: abc123x or §", "## API keys\n\n- §", "Access token: §"),
    *("password: now §", "| Site | Password / PIN |\n|---|---|\n| mail | § |"),
    *("token: §", "secret: §", "pw: §", "pass=§", "Pwd: §", "password_prod: §", "SECRET_KEY_BASE=§", "API_KEY_2=§"),
    *("The wifi password is §.", "my password for the NAS is § now", "Password - §", "password §", "requirepass §"),
    *("password: § until Friday", "Login: ann / §", "creds: ann/§", 'auth=("ann", "§")', "db:5432:app:ann:§"),
    *("Password:\n§", "Password:\n\n```\n§\n```", "## Wifi password\n\n§", "credentials:\n  ann: §", "tool --token §"),
    *("Authorization: Token §", "Authorization: Bearer §", "Cookie: theme=dark; sid=§", "PRIVATE-TOKEN: §"),
    *("aws configure set aws_secret_access_key §", "| Password | § | for the NAS |", "I changed the password to §"),
    *('os.getenv("DB_PASSWORD", "§")', "DB_PASSWORD=${DB_PASSWORD:-§}", 'pw = process.env.DB_PASS || "§"'),
]
# And here it must be long and random.
FAINT_FORMS = [
    *("key: §", "stripe_key = '§'", "https://example.com/a?sv=1&sig=§", "https://§@github.com/a/b.git", "Bearer §"),
    *("Ocp-Apim-Subscription-Key: §", '"auth": "§"', "keys:\n  maps: §", "the token is §", "client-key-data: §"),
]
PREFIXED = [
    *(f"sk-or-v1-{HEX}", f"sk-{HEX[:32]}", f"sk-proj-{RANDOM[:9]}-{RANDOM[:12]}_{RANDOM[:15]}", f"dop_v1_{HEX}"),
    *(prefix + RANDOM for prefix in ("gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-dev-", "glrt-", "hvs.", "ntn_")),
    *(prefix + RANDOM for prefix in ("sb_secret_", "dckr_pat_", "ya29.", "ATATT3", "tskey-auth-", "123456789:AA")),
    *(f"shpat_{HEX[:32]}", f"dapi{HEX[:32]}", f"pat{RANDOM[:14]}.{HEX}", f"AGE-SECRET-KEY-1{RANDOM.upper()}"),
]
HARMLESS = [
    *("mailto:ann1984@example.com", "from:ann1984@example.com", "Support:ann@example.com", "npm:base64x2@latest"),
    *("node:alpine3x@sha256:9f3a", "ssh:root@10.0.0.1", "Digest of the week: response=none", "Rent p/w: 250"),
    *(r"Run net use Z: \\nas\docs before you log in.", r"net use Z: \\nas\docs /persistent:yes", "net use Z: /delete"),
    *(r"net use Z: \\nas\docs * /user:ann", "Palabras clave: jardín", "Clave: regar cada mañana", "clave: valor"),
    *(
        "Una sola parola: grazie",
        "MDP: Markov decision process",
        "TOTP: enabled",
        "TOTP: RFC6238",
        "autoclave: 121C15m",
    ),
    *("Door code: ask Ann", "How to access code: clone it", "password&nbsp;manager", "password%3D"),
    *("Authorization: Manager approval", "Authorization: see RFC-6750", "Pat: room12b", "file_pat = '*.md'"),
    *("http://localhost:3000?email=a@b.com", "[docs](http://localhost:3000),mail:me@example.com", "Auth: OAuth2/OIDC"),
    *("Access token: short-lived", "API key: pending", "Design token: color-primary-500", "Password: Dana knows"),
    *("Forgot password: link broken", "Change password: Settings > Account > Security", "密码:请咨询管理员"),
    *("## API keys\n\n- OpenAI\n- Stripe", "## Change password\n\n```\npasswd\n```", "Password policy: NIST800x"),
    *("password = $dbPassword", "password = String(128)", "password = app.config.db", "Pin 13: 1000"),
    *("A_KEY=&«redacted:jwt»", "| «redacted:password» | Note |\n|---|---|\n| mail | old |"),
    "the callback you would pass to `createApi2.endpoints`",
    *("The password is mandatory.", "token = base64.b64encode(pair).decode()", "self.access_token = auth_info"),
    *("if not password:\n    raise", "Pass the --username and --password options", "seed: 12345678"),
    *("Backup: 2024-01-15", "password = get_auth(proxies[scheme])", "user, password = user_info"),
    *("password: ask the office", "Password: see the vault", "Password: stored in Bitwarden", "password: same as wifi"),
    *('"password": "Enter your password"', '"password": "Password"', "Password: at least 12 characters"),
    *("Forgot your password? Click here.", "The password is required.", "Password: rotated monthly", "Password: TBD"),
    *("password: <your password>", "password: ********", "api_key: YOUR_API_KEY", "API_KEY=your-api-key-here"),
    *("api_key = 'sk-...'", "password: xxxx", "password: [redacted]", "password: [[Vault]]", 'password: ""'),
    *("DB_PASSWORD=${DB_PASSWORD}", "API_KEY=$API_KEY", "token: ${{ secrets.GH_TOKEN }}", "password: '{{ db_pw }}'"),
    *("PASSWORD=%DB_PASS%", "TOKEN=$(cat token)", "password: !secret db", "password: *shared", "password: null"),
    *('password = os.environ["DB_PASSWORD"]', 'API_KEY = os.getenv("API_KEY")', "apiKey: process.env.API_KEY,"),
    *("connect(password=password)", "self.password = password", "password = getpass()", "api_key=settings.api_key"),
    *("password: string;", "password: str | None = None", "api_key: Optional[str]", "password: SecretStr"),
    *("def login(user: str, password: str) -> None:", "pub password: String,", "password: Option<String>,"),
    *("password_file: /run/secrets/db", "password_min_length: 12", "token_url: https://example.com/oauth2/token"),
    *("max_tokens: 4096", "PRIMARY_KEY=id", "HOTKEY=F5", f"public_key: {RANDOM}", "key: value", "PWD=/home/ann"),
    *("The secret: patience.", "First pass: cleanup", "bypass: cache2000", "author: ann1984", "id-token: write"),
    *("--password PASSWORD  The password", "Use the --password option to log in.", "  -p, --password string   Secret"),
    *("`password`: the password of the user", "| password | string | The password |", "tool --ask-password public/"),
    *("| Password | Notes |\n|---|---|\n| ask Ann | none |", "| Key | Action |\n|---|---|\n| F12 | Inspect |"),
    *("password:\n  type: string\n  format: password", "secrets:\n  - db_password", "Password:\nUsername:"),
    *("Authorization: Basic <credentials>", "Authorization: Bearer $TOKEN", "Authorization: Basic authentication"),
    *("postgres://ann:${PASSWORD}@db/app", "ssh://git@example.com:22/a", "mysql -u root -p app", "mkdir -p a/b"),
    *("The password is AES-256 encrypted", "Hash the password with sha256", "credentials: 'include'", ":key: :lock:"),
    *("[Password Protection](https://example.com/a1)", "[the-secret-number]: ch02-00.html#the-secret-number"),
    *("sk-learn-is-a-library-for-machine-learning", "if password == other2x:", "use a::password::Hasher2;"),
    *("Private key: ~/.ssh/id_ed25519", "API key: get one from the dashboard", "password: op://Work/db/password"),
    *("password: hashedPassword", "PasswordAuthentication no", "Password manager: Bitwarden", "pin: GPIO17"),
]


def assert_hidden(text, secret):
    shown = redact(text)
    assert secret not in shown and secret[-5:] not in shown and secret[:6] not in shown
    assert redact(shown) == shown
    assert suspects([text]) == {text}
    assert with_secrets_back(f"New.\n\n{shown}", text, BUILT_IN) == f"New.\n\n{text}"


@pytest.mark.parametrize("form", SURE_FORMS)
def test_any_value_is_hidden_under_a_sure_name(form):
    for secret in ("swordfish", CHOSEN, RANDOM, "Tr0ub4dor&3!", "48151623", "p@$$w0rd#1"):
        assert_hidden(form.replace("§", secret), secret)
    assert "swordfish" not in redact(json.dumps(f"\n{form}\n".replace("§", "swordfish"), ensure_ascii=False))


@pytest.mark.parametrize("form", LIKELY_FORMS)
def test_a_value_that_is_no_word_is_hidden_under_a_likely_name(form):
    for secret in (CHOSEN, RANDOM):
        assert_hidden(form.replace("§", secret), secret)


@pytest.mark.parametrize("form", FAINT_FORMS)
def test_a_random_value_is_hidden_under_a_faint_name(form):
    for secret in (RANDOM, HEX):
        assert_hidden(form.replace("§", secret), secret)


@pytest.mark.parametrize("key", PREFIXED)
def test_a_key_is_known_by_its_prefix(key):
    assert redact(f"Try {key}, or _{key}.") == "Try «redacted:api_key», or _«redacted:api_key»."


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("password: correct horse battery staple", "password: §"),
        ("passphrase: the cat sat on the mat", "passphrase: §"),
        ('The password to the safe is "open sesame"', 'The password to the safe is "§"'),
        ("password: MyPassword\nDB_PASS=my_db_pass\npassword: Summer.Rain", "password: §\nDB_PASS=§\npassword: §"),
        ('password = "$unshine"', 'password = "§"'),
        ("password: Welcome(2024)\npassword: my.dog.rex", "password: §\npassword: §"),
        ("PIN code: 4711, pinCode = 4712", "PIN code: §, pinCode = §"),
        ("| Card | PIN |\n|---|---|\n| Visa | 4711 |", "| Card | PIN |\n|---|---|\n| Visa | § |"),
        ("Password:\nsunshine", "Password:\n§"),
        ("密码:芝麻开门\n密码:请输入abc123", "密码:§\n密码:§"),
        ("passwords: abc, def, user: ann1984", "passwords: §, §, user: ann1984"),
        ("Stripe key: abcd1234efgh", "Stripe key: §"),
        ("Seed phrase: " + "apple fish kite lamp " * 2 + "egg jam hat ice", "Seed phrase: §"),
        ("Recovery codes:\n- 1a2b-3c4d\n- 5e6f-7a8b\n\nKeep them.", "Recovery codes:\n- §\n\nKeep them."),
        ('password = "it is a secret" # old', 'password = "§" # old'),
        (r'{"password": "a\"b c", "user": "ann"}', '{"password": "§", "user": "ann"}'),
        ("Server=db;Password=two words;Encrypt=true", "Server=db;Password=§;Encrypt=true"),
        ("password: a;b,c&d'e9 # old", "password: § # old"),
        ("/a?password=abc&page=2", "/a?password=§&page=2"),
        ("PIN: 4821, and the password is 12345678.", "PIN: §, and the password is §."),
        ("password: $2b$12$" + RANDOM, "password: §"),
        ("secret_key: /" + RANDOM + "/a+b=", "secret_key: §"),
        ("token: " + RANDOM * 50 + " end", "token: § end"),
        (
            "credentials:\n  user: ann1984\n  password: abc\nport: a12345",
            "credentials:\n  user: ann1984\n  password: §\nport: a12345",
        ),
    ],
)
def test_the_whole_value_goes_and_nothing_else(text, shown):
    assert redact(text) == shown.replace("§", "«redacted:password»")


@pytest.mark.parametrize(
    "header", ["Authorization: Basic §", "-H 'proxy-authorization: basic §'", '{"Authorization": "Basic §"}']
)
@pytest.mark.parametrize("value", ["dTpw", "YW5uOmh1bnRlcjJ4OQ=="])
def test_basic_authorization_is_hidden(header, value):
    assert redact(header.replace("§", value)) == header.replace("§", "«redacted:auth_header»")


def test_a_password_in_an_address_may_start_like_a_variable():
    assert redact("ftp://bob:$ecret@host") == "«redacted:basic_auth_url»"


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_looks_like_a_secret_stays(text):
    assert redact(text) == text


def test_a_secret_does_not_come_back_where_it_would_be_seen():
    table = "| Site | Password |\n|---|---|\n| mail | swordfish |"
    assert with_secrets_back(redact(table).replace("Site", "Service"), table, BUILT_IN) == table.replace(
        "Site", "Service"
    )
    assert with_secrets_back(redact(table).replace("Password", "Fish"), table, BUILT_IN) is None


def test_mixed_forms_keep_their_secrets_through_an_edit():
    chance = random.Random(1)
    forms = [*SURE_FORMS, *LIKELY_FORMS, *HARMLESS]
    for _ in range(300):
        text = "\n\n".join(chance.sample(forms, 4)).replace("§", CHOSEN)
        shown = redact(text)
        assert CHOSEN not in shown, text
        assert with_secrets_back(redact(shown + "\n\nMore."), text, BUILT_IN) == text + "\n\nMore."


@pytest.mark.parametrize(
    "unit",
    [
        *("key=", "password", "password: ", "password:\n", " passwords:\n", "password: a b ", 'password="', "token=a."),
        *(
            "password=“",
            "<password>",
            "password: [",
            "passwords: [a, ",
            "|password",
            "password,a\n",
            "a://b:",
            "://a:/",
        ),
        *("mysql ", "curl -u ", "sk-", "hvs.", "Cookie: a=", "authorization: ", "pw: «redacted:a» pw=a1b2c3 ", " "),
        *(
            'password="""',
            "password: |\n ",
            "[secrets]\n",
            "secrets:\n- ",
            "a:b@tcp",
            "password:\t",
            "-",
            "password=`",
            "seed:",
            "password a ",
            "passwords: a, ",
            "backup codes: 1111 ",
            "echo sudo -S ",
            "a:b",
            "net use \\a ",
            "%3D",
        ),
    ],
)
def test_a_megabyte_of_one_hostile_form_is_searched_to_its_end(unit):
    """This takes seconds. A search in quadratic time would run into pytest's timeout."""
    text = "password|a\n" + unit * (1_000_000 // len(unit)) + f" @ @tcp(\n\nThe end.\n\napi_key: {RANDOM}"
    shown = redact(text)
    assert shown.startswith("password|") and shown.endswith("»") and RANDOM not in shown


def test_a_marker_is_never_redacted_again():
    for shape in BUILT_IN:
        text = f"password: «redacted:{shape.kind}» and «redacted:{shape.kind}»: abc123xyz"
        assert len(MARKER.findall(text)) == 2 and redact(text) == text


@pytest.mark.parametrize(("value", "hidden"), [("aHVudGVyMng5", 6), ("cm9vdA==", 6), ("2026", 0), ("rain", 0)])
def test_the_data_of_a_kubernetes_secret_is_known_apart_from_its_kind(value, hidden):
    block = "data:" + "".join(f"\n  k{number}: {value}" for number in range(6))
    assert len(find_secrets(block)) == hidden


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("door code: 4711#", "door code: «redacted:password»"),
        ("The access code is 471108.", "The access code is «redacted:password»."),
        ("totp: JBSWY3DPEHPK3PXP", "totp: «redacted:password»"),
        ("ann:swordfish@db:5432/app", "ann:«redacted:password»@db:5432/app"),
        ("password%3Dswordfish%26user%3Dann", "password%3D«redacted:password»%26user%3Dann"),
        (f'Digest nc=1, response="{HEX[:32]}"', 'Digest nc=1, response="«redacted:auth_header»"'),
    ],
)
def test_codes_and_encoded_logins_go_and_their_surroundings_stay(text, shown):
    assert redact(text) == shown
