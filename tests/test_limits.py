import os

import pytest

from remind_ls.limits import MEGABYTE, LimitError, read_limited


def test_a_file_at_the_limit_is_read_and_one_byte_more_is_refused(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"x" * MEGABYTE)
    assert read_limited(path, MEGABYTE) == b"x" * MEGABYTE
    path.write_bytes(b"x" * (MEGABYTE + 1))
    with pytest.raises(LimitError, match="it is over 1 MB"):
        read_limited(path, MEGABYTE)


@pytest.mark.skipif(os.name != "posix", reason="needs devices and pipes with names")
def test_a_device_or_a_pipe_is_refused_without_being_opened(tmp_path):
    (tmp_path / "endless").symlink_to("/dev/zero")
    os.mkfifo(tmp_path / "pipe")
    for name in ("endless", "pipe"):
        with pytest.raises(LimitError, match="not a regular file"):
            read_limited(tmp_path / name, MEGABYTE)
