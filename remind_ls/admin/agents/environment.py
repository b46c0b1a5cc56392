"""The environment variables that an agent must pass on, so that the server behaves as it does in the user's shell."""

import os

from remind_ls.workspace.chat_model import VARIABLES
from remind_ls.workspace.locations import data_home, personal_folder
from remind_ls.workspace.settings.config import Config
from remind_ls.workspace.settings.schema import DEFINITIONS

_PLACES = (
    *("REMIND_LS_HOME", "XDG_DATA_HOME", "REMINDB_DB", "REMINDB_SOURCE"),
    *("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"),  # These lead to git's global excludes.
    *("TIKTOKEN_CACHE_DIR", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"),
)
_NETWORK = (
    *("REMIND_LS_OFFLINE", "HF_HUB_OFFLINE", "HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"),
)
_BEHAVIOUR = ("REMINDB_RESCAN_INTERVAL", "LLM_PROVIDER", *VARIABLES.values())


def fixed_values() -> dict[str, str]:
    """What is written out, since an agent that is started from the desktop has not read the shell's profile."""
    values = {}
    if os.environ.get("REMIND_LS_HOME") or os.environ.get("XDG_DATA_HOME"):
        values["REMIND_LS_HOME"] = str(data_home())
    if os.environ.get("REMIND_LS_OFFLINE"):
        values["REMIND_LS_OFFLINE"] = "1"
    return values


def passed_names() -> list[str]:
    """What is only named, since a value may be a key or hold a password. Those that are not set now may be later."""
    names = [*_PLACES, *_NETWORK, *_BEHAVIOUR, *key_names()]
    fixed = fixed_values()
    return [name for name in dict.fromkeys(names) if name not in fixed]


def key_names() -> list[str]:
    """The variables that the chat models' keys are read from."""
    config = Config(personal_folder(data_home()), data_home())
    config.reload()
    names = []
    for setting, definition in DEFINITIONS.items():
        if setting.endswith(".api_key_env"):
            provider = setting.split(".")[1]
            name = getattr(config.settings.llm, provider).api_key_env
            # A key may have been put where its variable's name belongs.
            if name == definition.default or name in os.environ:
                names.append(name)
    return names
