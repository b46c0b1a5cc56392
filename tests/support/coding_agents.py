"""The real coding agents that `.ci/agents` installs, each with the test's empty home and a made-up key.

A copy on the PATH is never used. The scripted model is also their proxy and refuses, so nothing leaves the machine.
"""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.support.data import REPOSITORY

_KEY = "made-up"
_KEPT = ("HOME", "REMIND_LS_HOME", "REMIND_LS_OFFLINE", "TIKTOKEN_CACHE_DIR", "SYSTEMROOT")


class CodingAgent:
    program = name = ""

    def __init__(self, model, project):
        self.path = REPOSITORY / ".tools" / "agents" / self.program / "node_modules" / ".bin" / self.program
        if not self.path.exists():
            give_up = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
            give_up(f"{self.program} is not in .tools/agents; source .ci/agents")
        self.model, self.project, self.home = model, project, Path.home()
        self.environment = {name: os.environ[name] for name in _KEPT if name in os.environ}
        self.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        self.environment |= {"HTTPS_PROXY": model.url, "HTTP_PROXY": model.url, "NO_PROXY": "127.0.0.1"}
        self.configure()

    def install_plugin(self):
        self.run("plugin", "marketplace", "add", REPOSITORY)
        self.run("plugin", self.install_command, "remind@remind-ls")

    def run(self, *arguments):
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def write(self, name, text):
        (self.home / name).parent.mkdir(exist_ok=True)
        (self.home / name).write_text(text)

    def trust_hooks(self):
        """What the user does once, where the agent asks for it."""


class Codex(CodingAgent):
    program = name = "codex"
    install_command = "add"

    def configure(self):
        self.environment["SCRIPTED_KEY"] = _KEY
        self.write(
            ".codex/config.toml",
            f"""\
model = "gpt-5.5" # For a name that it does not know, Codex offers no apply_patch.
model_provider = "scripted"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 0 # Wait for the server, which else joins in with the second request.
features = {{ apps = false, remote_plugin = false }}
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "{self.model.url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
""",
        )

    def ask(self, prompt):
        return self.run("exec", "--sandbox", "workspace-write", prompt)

    def call(self, tool, **arguments):
        return {"type": "function_call", "namespace": "mcp__remind", "name": tool, "arguments": json.dumps(arguments)}

    def edit(self, path):
        patch = f"*** Begin Patch\n*** Add File: {path}\n+MOST = 7\n*** End Patch\n"
        return {"type": "custom_tool_call", "name": "apply_patch", "input": patch}

    def trust_hooks(self):
        """With the requests that its /hooks screen makes."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        with subprocess.Popen([self.path, "app-server"], cwd=self.project, env=self.environment, **pipes) as server:

            def request(method, **params):
                print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
                reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == method)
                assert "result" in reply, reply
                return reply["result"]

            request("initialize", clientInfo={"name": "test", "version": "1"})
            (listed,) = request("hooks/list", cwds=[str(self.project)])["data"]
            assert listed["hooks"] and not listed["warnings"] and not listed["errors"], listed
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listed["hooks"]}
            request("config/batchWrite", edits=[{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}])


class Gemini(CodingAgent):
    program = name = "gemini"

    def configure(self):
        self.environment |= {"GEMINI_API_KEY": _KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}
        self.environment |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "model": {"name": "gemini-2.5-flash"},
        }
        self.write(".gemini/settings.json", f"// The test's own.\n{json.dumps(settings, indent=2)}\n")

    def ask(self, prompt):
        return self.run("--approval-mode", "yolo", "--prompt", prompt)

    def call(self, tool, **arguments):
        return {"name": f"mcp_remind_{tool}", "args": arguments}

    def edit(self, path):
        return {"name": "read_file", "args": {"file_path": path}}


class ClaudeCode(CodingAgent):
    program, name = "claude", "claude-code"
    install_command = "install"
    server = "remind"

    def install_plugin(self):
        super().install_plugin()
        self.server = "plugin_remind_remind"

    def configure(self):
        self.environment |= {"ANTHROPIC_API_KEY": _KEY, "ANTHROPIC_BASE_URL": self.model.url}
        self.environment |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}

    def ask(self, prompt):
        return self.run("--print", prompt, "--allowedTools", f"mcp__{self.server}", "Write")

    def call(self, tool, **arguments):
        return {"name": f"mcp__{self.server}__{tool}", "args": arguments}

    def edit(self, path):
        return {"name": "Write", "args": {"file_path": str(self.project / path), "content": "MOST = 7\n"}}
