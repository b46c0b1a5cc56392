import pytest

from remind_ls.syntax.secrets.credential_files import holds_credentials


@pytest.mark.parametrize(
    "path",
    [
        "credentials.json",
        "a/Secrets.YML",
        "secrets.prod.yaml",
        "db-passwords.jsonl",
        "client_secret_123-abc.apps.googleusercontent.com.json",
        "serviceAccountKey.json",
        "awsCredentials.json",
        "credentials (1).json",
        "secrets/db.yaml",
        *("token.json", "keys.json", "token-gmail.json", "token_work.yaml"),
        "credentials-LAPTOP.json",
        "credentials_gmail.json",
        "secrets-eu.yaml",
        "secretsEurope.yaml",
        *("secret-eu.yaml", "password-list.yaml", "mysecrets.yaml", "vault-prod.yml", "oauth.json", "logins.json"),
        *("gmail_token.json", "access_token.json", "private_key.json", "gcp-key.json", "creds/db.json"),
        "token (conflicted copy 2026-03-02).json",
    ],
)
def test_names_of_credentials(path):
    assert holds_credentials(path)


@pytest.mark.parametrize(
    "path",
    [
        *("secrets.md", "Credentials.md", "secrets.html", "secret-santa.json", "secretary.yaml", "tokens.json"),
        *("design-tokens.json", "hotkeys.json", "authors.yaml", "vault-stats.json", "token-usage.json"),
    ],
)
def test_other_names(path):
    assert not holds_credentials(path)
