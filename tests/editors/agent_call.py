"""An agent for the editors' scenarios, which are not Python: `agent_call.py ROOT TOOL JSON [NAME]` makes one call."""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.support.agent import Agent

if __name__ == "__main__":
    root, tool, arguments, *named = sys.argv[1:]
    name = named[0] if named else "helper"
    with tempfile.TemporaryDirectory() as scratch, closing(Agent(root, Path(scratch, "log"), name=name)) as agent:
        print(agent.call(tool, **json.loads(arguments)))
