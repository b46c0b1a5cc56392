"""Personal memory over MCP."""

from remind_ls.mcp.tool import Prompt, Resource, Tool
from remind_ls.workspace.workspace import Workspace

TOOLS: tuple[Tool, ...] = ()
RESOURCES: tuple[Resource, ...] = ()
PROMPTS: tuple[Prompt, ...] = ()


def instructions(workspace: Workspace) -> str:
    """Called on the server's main thread whenever a client connects, perhaps before the first compile."""
    return ""
