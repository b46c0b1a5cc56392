import json
import os
import subprocess
from pathlib import Path

import pytest

from remind_ls.cli.main import run


@pytest.mark.skipif(os.name == "nt", reason="there the hooks are written for PowerShell")
def test_the_hooks_that_setup_gives_cursor_inject_and_record(vault):
    def fire(event, **fields):
        given = {"hook_event_name": event, "conversation_id": "c1", "workspace_roots": [str(vault.root)], **fields}
        (hook,) = json.loads((folder / "hooks.json").read_text())["hooks"][event]
        return json.loads(
            subprocess.check_output(hook["command"], shell=True, input=json.dumps(given), cwd=folder, text=True)
        )

    folder = Path.home() / ".cursor"
    vault.memory.remember("We dry kelp on racks", episode_type="decision")
    assert run(["setup", "cursor"]) == 0
    assert "We dry kelp on racks" in fire("sessionStart")["additional_context"]
    assert fire("beforeSubmitPrompt", prompt="Where are the figs?") == {}
    assert fire("afterAgentResponse", text="The figs are in the shed.") == {}
    turn = vault.memory.session_search("figs")["results"]
    assert sorted((each["role"], each["conversation"], each["workspace"]) for each in turn) == [
        (role, "c1", str(vault.root)) for role in ("assistant", "user")
    ]
