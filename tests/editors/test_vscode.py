"""The packaged extension in code-server, driven in Chromium. The steps are in vscode-client/test/."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support.data import REPOSITORY

CLIENT = REPOSITORY / "vscode-client"
PACKAGE = CLIENT / "remind-ls.vsix"
WHEELS = REPOSITORY / ".tools" / "wheels"
PATIENCE_SECONDS = 1200

pytestmark = pytest.mark.timeout(PATIENCE_SECONDS + 60)


def require(path):
    if not path.exists():
        give_up = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
        give_up(f"{path.relative_to(REPOSITORY)} is missing; `source .ci/editors` makes it")


@pytest.fixture
def drive(program, tmp_path):
    """Runs one file of steps in a window of its own."""
    programs = {"CODE_SERVER": program("code-server"), "CHROMIUM": program("chromium"), "PYTHON": sys.executable}
    node = program("node")
    require(PACKAGE)
    require(CLIENT / "node_modules")
    newest = max(path.stat().st_mtime for path in (CLIENT / "package.json", *(CLIENT / "src").rglob("*.ts")))
    assert PACKAGE.stat().st_mtime >= newest, "the package is older than its source; run `npm run package`"

    def run(steps, **variables):
        with subprocess.Popen(
            [node, "--test-reporter=spec", f"test/{steps}.mjs"],
            cwd=CLIENT,
            env=os.environ | programs | {"SCRATCH": str(tmp_path)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as process:
            try:
                report, _ = process.communicate(timeout=PATIENCE_SECONDS)
            finally:
                with suppress(ProcessLookupError):
                    process.send_signal(signal.SIGTERM)  # It then ends the editor and the browser.
        print(report)
        assert process.returncode == 0, "a step failed; see the captured output"

    return run


@pytest.mark.parametrize("autosave", ["off", "afterDelay"])
def test_everyday_use(drive, autosave):
    drive("everyday", AUTOSAVE=autosave)


def test_done_means_on_disk(drive):
    drive("saving")


def test_the_first_run(drive):
    require(WHEELS)
    drive("first-run", PIP_NO_INDEX="1", PIP_FIND_LINKS=str(WHEELS), PIP_COMPILE="0")
