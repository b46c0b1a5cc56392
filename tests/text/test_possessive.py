import os
import subprocess
import sys
import sysconfig

import pytest

from tests.support.data import REPOSITORY

SYSTEM_PYTHON = "/usr/bin/python3"
HAS_THE_FAULT = "import re, sys; sys.exit(sys.version_info[:2] != (3, 11) or not re.fullmatch('(?:ab?c)*+', 'a'))"


def test_links_are_read_on_a_python_whose_possessive_groups_are_faulty(vault):
    can_share_packages = sys.version_info[:2] == (3, 11) and os.path.exists(SYSTEM_PYTHON)
    if not can_share_packages or subprocess.run([SYSTEM_PYTHON, "-c", HAS_THE_FAULT], capture_output=True).returncode:
        pytest.skip("needs Python 3.11, and a system Python from 3.11.0 to 3.11.4, as Debian 12 has")
    vault.write({"a.md": "See [[b]].\n\nAnd [this](b.md).\n", "b.md": "# B\n"})
    paths = {"PYTHONPATH": os.pathsep.join([str(REPOSITORY), sysconfig.get_path("platlib")])}
    command = [SYSTEM_PYTHON, "-B", "-m", "remind_ls", "backlinks", "b.md"]
    done = subprocess.run(command, cwd=vault.root, env=os.environ | paths, capture_output=True, text=True)
    assert done.stdout.startswith("2 backlinks\n"), done.stderr
