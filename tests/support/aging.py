"""Notes that were last edited long ago."""

import os
import time

DAY = 86400


def write_old(vault, files, days=215):
    """The vault's clock is set to the present, as it is compared with the files' times."""
    vault.clock.seconds = time.time()
    vault.write(files)
    for name in files:
        os.utime(vault.root / name, (vault.clock.seconds - days * DAY,) * 2)
    return vault


def cold_files(vault):
    return {note["file"]: note["unused_for"] for note in vault.memory.cold(limit=50)["notes"]}
