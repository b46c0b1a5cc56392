"""The plugin's files say what `setup` writes. test_real_agents.py installs them."""

import json

from remind_ls import __version__
from remind_ls.admin.agents import entries
from remind_ls.admin.agents.clients import CLAUDE_CODE, CODEX
from remind_ls.admin.agents.environment import fixed_values, passed_names
from remind_ls.admin.agents.setup import PLUGIN
from tests.support.data import REPOSITORY


def read(name):
    return json.loads((REPOSITORY / name).read_text("utf-8"))


def test_the_marketplace_lists_the_plugin_at_the_programs_version():
    marketplace = read(".claude-plugin/marketplace.json")
    (listed,) = marketplace["plugins"]
    manifest = read(f"{listed['source']}/.claude-plugin/plugin.json")
    assert f"{manifest['name']}@{marketplace['name']}" == PLUGIN and listed["name"] == manifest["name"]
    assert manifest["version"] == __version__


def test_the_plugin_has_the_server_and_the_hooks_of_setup():
    server = read("plugin/.mcp.json")["mcpServers"][entries.SERVER_NAME]
    assert entries.our_server(server).arguments == ["serve", "--tools", "core"]
    assert set(server["env_vars"]) == {*passed_names(), *fixed_values()}
    hooks = read("plugin/hooks/hooks.json")
    found = [(hook.place[1], tuple(hook.call.arguments)) for hook in entries.our_hooks(hooks)]
    for client in (CLAUDE_CODE, CODEX):
        assert found == [(point.event, command) for point in client.hooks for command in point.commands]
        assert all(point.matcher in hooks["hooks"][point.event][0].get("matcher", "") for point in client.hooks)
