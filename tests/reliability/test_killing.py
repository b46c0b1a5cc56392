import os
import subprocess
import sys

import pytest

from tests.reliability.killing import SCENARIOS
from tests.support.data import LONG_RUN, REPOSITORY


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_kill_at_any_step_loses_and_doubles_nothing(scenario, tmp_path):
    kills = 280 if LONG_RUN else 12
    command = [sys.executable, "-m", "tests.reliability.killing", scenario, tmp_path, str(kills)]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)
    assert done.stdout.startswith(f"{scenario}: {kills} kills"), done.stderr
