import os
import re
import subprocess
import sys

import pytest

from tests.support.data import LONG_RUN, REPOSITORY


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.timeout(3600)
def test_every_byte_that_anyone_wrote_is_in_a_file_or_in_history(tmp_path):
    rounds = 300 if LONG_RUN else 12
    command = [sys.executable, "-m", "tests.reliability.interference", tmp_path, str(rounds)]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)
    assert re.match(rf"{rounds} rounds: [1-9]\d* kills", done.stdout), done.stderr
