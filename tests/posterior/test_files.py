"""Saving to paths that are not a plain, writable file."""

import errno
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import dpmath as dp
from dpmath.posterior.files import written_whole
from tests.posterior.examples import animals

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and permission bits")


@pytest.fixture
def post():
    return animals()[1]


@contextmanager
def unprivileged():
    """Root may write anywhere, so it acts as another user."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("name", ["pipe", "link"])
def test_a_named_pipe_stays_a_pipe_and_carries_the_posterior(name, post, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    with ThreadPoolExecutor() as pool:
        saving = pool.submit(post.save, tmp_path / name)
        loaded = dp.load(tmp_path / name)
        saving.result()
    assert (tmp_path / "pipe").is_fifo()
    np.testing.assert_array_equal(loaded.labels, post.labels)


def test_a_pipe_with_no_name_is_reached_by_its_descriptor(post):
    reading, writing = os.pipe()
    with ThreadPoolExecutor() as pool, open(reading, "rb") as pipe:
        received = pool.submit(pipe.read)
        with open(writing, "wb"):
            post.save(f"/dev/fd/{writing}")
        assert received.result().startswith(b"PK")


def test_a_device_stays_a_device():
    controller, terminal = os.openpty()
    with open(controller, "rb", buffering=0) as screen, open(terminal, "wb"):
        with written_whole(os.ttyname(terminal)) as file:
            file.write(b"x")
        assert Path(os.ttyname(terminal)).is_char_device()
        assert screen.read(1) == b"x"


def test_a_link_to_nothing_gets_its_file_and_a_loop_is_named(post, tmp_path):
    link, loop = tmp_path / "link", tmp_path / "loop"
    link.symlink_to("fit")
    post.save(link)
    assert link.is_symlink() and len(dp.load(tmp_path / "fit").data) == 40
    loop.symlink_to("loop")
    with pytest.raises(OSError, match="symbolic links") as caught:
        post.save(loop)
    assert caught.value.filename == str(loop)


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "cause"),
    [(0o555, 0o666, "Cannot make a file in the folder"), (0o777, 0o444, "Permission denied")],
)
def test_a_protected_path_is_named_and_left_alone(folder_mode, file_mode, cause, post):
    # Other users cannot enter pytest's own folders.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fit")
        post.save(path)
        path.write_bytes(b"old")
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        with pytest.raises(PermissionError, match=cause) as caught, unprivileged():
            post.save(path)
        assert caught.value.filename == str(path) and "partial" not in str(caught.value)
        assert path.read_bytes() == b"old" and os.listdir(folder) == ["fit"]


def test_a_full_disk_names_the_path(post, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*fit"):
        post.save(tmp_path / "fit")
    assert not list(tmp_path.iterdir())
