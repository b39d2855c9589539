"""The saved file: a zip archive of one JSON header and some ``.npy`` arrays. See docs/file-format.md."""

import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from dpmath import models
from dpmath.models.storage import UnknownFamily
from dpmath.posterior.files import written_whole
from dpmath.tables import Schema

FORMAT = "dpmath posterior"
VERSION = 5
HEADER = "header.json"
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)

T = TypeVar("T")


class _NewerVersion(Exception):
    pass


def write(path: str | os.PathLike[str], fields: dict[str, Any]) -> None:
    """Write ``fields`` to ``path``. A failure spares an old file."""
    arrays: dict[str, np.ndarray] = {}
    packed = {name: _pack(value, name, arrays) for name, value in fields.items() if value is not None}
    header = json.dumps({"format": FORMAT, "version": VERSION, "fields": _spell(packed)}, allow_nan=False)
    with (
        written_whole(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with archive.open(HEADER, "w") as member:
            member.write(header.encode())
        for name, array in arrays.items():
            with archive.open(name, "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read(path: str | os.PathLike[str], build: Callable[..., T], families: Iterable[type] = ()) -> T:
    """Call ``build`` with the fields that `write` was given."""
    with Path(path).expanduser().open("rb") as file:
        try:
            with zipfile.ZipFile(file if file.seekable() else io.BytesIO(file.read())) as archive:
                # Version 1 has bare Infinity and NaN, which Python's reader accepts.
                header = json.loads(archive.read(HEADER), object_hook=_unspell)
                if header["format"] != FORMAT:
                    raise ValueError(f"its format is {header['format']!r}")
                if header["version"] > VERSION:
                    raise _NewerVersion
                return build(**_unpack({"each": header["fields"]}, archive, families))
        except _NewerVersion:
            raise ValueError(
                f"{path} was saved by a newer dpmath, in version {header['version']} of the format. "
                f"This one reads up to version {VERSION}: upgrade dpmath to open it."
            ) from None
        except UnknownFamily as error:
            raise ValueError(f"Cannot open {path}. {error}") from None
        except DAMAGE as error:
            raise ValueError(f"{path} is damaged, or is not a saved dpmath posterior ({error}).") from error


def _spell(plain: Any) -> Any:
    """Spell out the floats that JSON lacks, wherever they stand."""
    if isinstance(plain, dict):
        return {key: _spell(value) for key, value in plain.items()}
    if isinstance(plain, list | tuple):
        return list(map(_spell, plain))
    return {"float": str(plain)} if isinstance(plain, float) and not math.isfinite(plain) else plain


def _unspell(entry: dict[str, Any]) -> Any:
    return float(entry["float"]) if entry.keys() == {"float"} else entry


def _pack(value: Any, name: str, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(value, float):
        return value
    if isinstance(value, dict):
        return {"each": {key: _pack(part, f"{name}/{key}", arrays) for key, part in value.items()}}
    if isinstance(value, Schema):
        plain = value.to_plain()
        try:
            Schema.from_plain(plain)
        except DAMAGE as error:
            raise ValueError(
                f"Cannot save the table's index, because it could not be read back ({error}). "
                "Fit the table under a plainer one, as frame.reset_index(drop=True) gives."
            ) from error
        wide = {} if value.components is None else vars(value.components)
        return {"schema": plain, "components": _pack(wide, "components", arrays)}
    if isinstance(value, np.ndarray):
        arrays[f"{name}.npy"] = value
        return {"array": f"{name}.npy"}
    parameters = models.to_arrays(value)
    arrays.update({f"{name}/{key}.npy": array for key, array in parameters.items()})
    return {"model": {key: f"{name}/{key}.npy" for key in parameters}}


def _unpack(value: Any, archive: zipfile.ZipFile, families: Iterable[type]) -> Any:
    def array(member: str) -> np.ndarray:
        # Reading the whole member first checks its CRC before NumPy believes any of it.
        return np.load(io.BytesIO(archive.read(member)), allow_pickle=False)

    if isinstance(value, float):
        return value
    if "each" in value:
        return {key: _unpack(part, archive, families) for key, part in value["each"].items()}
    if "schema" in value:
        components = _unpack(value.get("components", {"each": {}}), archive, families)
        return Schema.from_plain(value["schema"], components)
    if "array" in value:
        return array(value["array"])
    return models.from_arrays({key: array(member) for key, member in value["model"].items()}, families)
