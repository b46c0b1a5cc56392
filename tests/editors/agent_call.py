"""An agent for the editors' scenarios, which are not Python: `agent_call.py ROOT TOOL JSON` makes one call over MCP."""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.support.agent import Agent

if __name__ == "__main__":
    root, tool, arguments = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch, closing(Agent(root, Path(scratch, "log"), name="helper")) as agent:
        print(agent.call(tool, **json.loads(arguments)))
