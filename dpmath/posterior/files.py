"""Opening a user's path for writing, so that a failure loses nothing."""

import io
import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def written_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A seekable file, whose content reaches ``path`` only if the block ends without an error."""
    target = Path(path).expanduser()
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and stat.S_ISDIR(mode):
        raise IsADirectoryError(f"Cannot save to {path}: it is a folder. Give the name of a file.")
    is_stream = mode is not None and not stat.S_ISREG(mode)
    try:
        with _sent(target) if is_stream else _renamed(target.resolve(), mode) as file:
            yield file
    except OSError as error:
        if error.errno is None:
            raise
        # The system names the hidden file, or none.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


@contextmanager
def _sent(target: Path) -> Iterator[BinaryIO]:
    """For a pipe or a device, which must stay what it is."""
    with target.open("wb") as stream, io.BytesIO() as content:
        yield content
        stream.write(content.getvalue())


@contextmanager
def _renamed(target: Path, mode: int | None) -> Iterator[BinaryIO]:
    if mode is not None:
        # Renaming asks only the folder's permission, and would replace a write-protected file.
        os.close(os.open(target, os.O_WRONLY))
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        file = partial.open("xb")
    except OSError as error:
        cause = "make a file in the folder" if target.parent.is_dir() else "save, as there is no folder"
        raise OSError(error.errno, f"Cannot {cause} {target.parent} ({error.strerror})") from None
    try:
        with file:
            if mode is not None:
                partial.chmod(stat.S_IMODE(mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
