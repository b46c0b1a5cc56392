"""Everything that the server can offer, and the groups by which tools are chosen."""

from collections.abc import Mapping

from remind_ls.compat.reeboot import tools as personal_tools
from remind_ls.compat.remind import tools as episode_tools
from remind_ls.compat.remindb import resources
from remind_ls.compat.remindb import tools as node_tools
from remind_ls.errors import UsageError
from remind_ls.mcp import core
from remind_ls.verbs.registry import all_verbs
from remind_ls.verbs.tools import Tool
from remind_ls.workspace.workspace import Workspace

_DECLARED_TOOLS = tuple(Tool.of(verb) for verb in all_verbs() if verb.for_agents)
TOOLS = (*node_tools.TOOLS, *episode_tools.TOOLS, *personal_tools.TOOLS, *_DECLARED_TOOLS)
RESOURCES = (*resources.RESOURCES, *personal_tools.RESOURCES)
PROMPTS = personal_tools.PROMPTS

GROUPS: dict[str, tuple[str, ...]] = {tool.group: (tool.group,) for tool in TOOLS}
GROUPS |= {"nodes": ("nodes", *{tool.group for tool in node_tools.TOOLS}), "all": tuple(GROUPS)}
GROUPS[core.GROUP] = (core.GROUP,)

_INSTRUCTIONS = (
    "This is the user's own memory: their Markdown notes, and what agents have kept. Search it before you ask or read "
    "files, then fetch by id, with a budget. Your changes to their notes are kept as revisions for them to review."
)
_WHEN_TO_REMEMBER = (
    " Call remember when the user decides something or corrects you, or you learn what the code and git do not show."
)
_INSTRUCTION_BYTES = 2000
"""Claude Code cuts what is longer."""


def choose_tools(names: str) -> dict[str, Tool]:
    """By a comma-separated list of groups and tools. Of two with one name, the drop-in has more arguments and wins."""
    wanted = [name.strip() for name in names.split(",") if name.strip()]
    known = (*core.TOOLS, *TOOLS)
    unknown = [name for name in wanted if name not in GROUPS and all(tool.name != name for tool in known)]
    if unknown or not wanted:
        raise UsageError(f"--tools takes tools and the groups {', '.join(GROUPS)}, not {''.join(unknown[:1])!r}")
    groups = {group for name in wanted for group in GROUPS.get(name, ())}
    return {tool.name: tool for tool in known if tool.group in groups or tool.name in wanted}


def instructions(workspace: Workspace, tools: Mapping[str, Tool]) -> str:
    """With the core tools they leave out personal memory, which the hooks bring and which would not fit."""
    if all(tool.name in tools for tool in core.TOOLS):
        text = "\n\n".join([core.INSTRUCTIONS, *workspace.remarks])
        return text.encode(errors="replace")[:_INSTRUCTION_BYTES].decode(errors="ignore")
    lead = _INSTRUCTIONS + (_WHEN_TO_REMEMBER if "remember" in tools else "")
    return "\n\n".join(filter(None, [lead, *workspace.remarks, personal_tools.instructions(workspace)]))
