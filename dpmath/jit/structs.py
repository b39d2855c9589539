"""Objects that Python and compiled code share, and the compiling of the functions that they point to.

Compiled functions reach one another through the fields of these objects. So each is compiled once, when it is
first needed, and a move's machine code serves every family and every prior.
"""

import ctypes
import gc
import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Annotated, Any, Self, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_jitable,
    register_model,
)
from numpy.typing import NDArray

from . import Lanes
from .lanes import CALLABLE, LANES, WORD, Address, Pointer, entry
from .pipeline import HELPER_OPTIONS, OPTIONS, Plain, register_inlined

Floats = NDArray[np.float64]
Ints = Annotated[Any, "int64"]
Labels = Annotated[Any, "int32"]
Blocks = Annotated[Any, "rows of lanes"]
_ARRAYS: dict[Any, Any] = {Floats: types.float64, Ints: types.int64, Labels: types.int32, Blocks: LANES}
_VALUES = {int: types.int64, float: types.float64, Lanes: LANES, type(None): types.none, None: types.none}

# Numba's cache notices changes only to a function's own file, so the name that it files under carries this.
_FOLDERS = [Path(__file__).parents[1] / name for name in ("jit", "models", "samplers")]
_SOURCES = hashlib.sha256(b"".join(p.read_bytes() for f in _FOLDERS for p in sorted(f.rglob("*.py"))))
_COMPILING = threading.RLock()
_METHODS: dict[str, Any] = {}


class Struct:
    """Each annotated field is one word of memory: a number, or the address of what Python sees there."""

    @property
    def _kind(self) -> Any:
        return type(self)

    def __init__(self, **fields: Any) -> None:
        words = np.zeros(len(_layout(self._kind)), np.int64)
        views = {int: words, float: words.view(float)}
        vars(self).update(_words=views, _held={}, address=words.ctypes.data)
        for name, value in fields.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name not in (layout := _layout(self._kind)):
            raise AttributeError(name)
        place, hint = layout[name]
        return self._words[hint].item(place) if hint is int or hint is float else self._held[name][0]

    def __setattr__(self, name: str, value: Any) -> None:
        place, hint = _layout(self._kind)[name]
        if hint is int or hint is float:
            self._words[hint][place] = value
            return
        memory: Any
        if kind := _ARRAYS.get(hint):
            value = memory = _aligned(value) if kind is LANES else _writable(value, kind.name)
        elif get_origin(hint) is list:
            memory = np.array([struct.address for struct in value], np.int64)
        else:
            memory = value if isinstance(value, Struct) else self._compiled(name, value)
        self._held[name] = value, memory
        self._words[int][place] = memory.ctypes.data if isinstance(memory, np.ndarray) else memory.address

    def _compiled(self, name: str, function: Any) -> Any:
        return _compiled_field(self._kind, name, function)

    def __getstate__(self) -> dict[str, Any]:
        fields = _layout(self._kind).items()
        return {
            name: getattr(self, name) for name, (_, hint) in fields if hint in _VALUES or name in self._held
        }

    def __setstate__(self, fields: dict[str, Any]) -> None:
        Struct.__init__(self, **fields)

    def call(self, name: str, *others: "Struct") -> int:
        """Run the compiled function in a field, on this object and the others. It releases the GIL."""
        addresses = [ctypes.c_int64(struct.address) for struct in (self, *others)]
        return ctypes.CFUNCTYPE(ctypes.c_int64)(self._held[name][1].address)(*addresses)


@cache
def _compiled_field(struct: Any, name: str, function: Callable) -> Any:
    return compiled(function, _numba_type(_layout(struct)[name][1], struct).sig)


def _writable(values: Any, dtype: str) -> np.ndarray:
    array = np.ascontiguousarray(values, dtype)
    return array if array.flags.carray else array.copy()


def _aligned(values: Floats) -> Floats:
    """The values from the start of a cache line, so that no row of lanes straddles one more than it must."""
    if values.flags.carray and values.ctypes.data % 64 == 0:
        return values
    room = np.empty(values.size + 7)
    aligned = room[-room.ctypes.data % 64 // 8 :][: values.size].reshape(values.shape)
    aligned[...] = values
    return aligned


@cache
def _layout(struct: Any) -> dict[str, tuple[int, Any]]:
    hints = get_type_hints(struct, include_extras=True)
    return {name: (place, hint) for place, (name, hint) in enumerate(hints.items())}


class StructType(Address):
    def __init__(self, struct: type) -> None:
        self.struct = struct
        super().__init__(f"{struct.__module__}.{struct.__qualname__}")

    @property
    def key(self) -> type:
        """Numba would go by the name, which a class shares with its earlier definitions."""
        return self.struct


@cache
def _numba_type(hint: Any, owner: Any) -> Any:
    if hint in _ARRAYS or get_origin(hint) is list:
        return Pointer(_ARRAYS.get(hint) or _numba_type(get_args(hint)[0], owner))
    if get_origin(hint) is Callable:
        arguments, result = get_args(hint)
        call = _numba_type(result, owner)(*(_numba_type(argument, owner) for argument in arguments))
        return types.ExternalFunctionPointer(call, get_pointer=id)
    return _VALUES.get(hint) or StructType(owner if hint is Self else hint)


register_model(StructType)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))


@infer_getattr
class _Fields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, kind: StructType, name: str) -> Any:  # type: ignore[override]
        if name in _layout(kind.struct):
            return _field(kind, name)[1]
        return types.BoundFunction(_METHODS[name], kind) if name in _METHODS else None


def _field(kind: StructType, name: str) -> tuple[Any, Any]:
    place, hint = _layout(kind.struct)[name]
    return WORD(place), _numba_type(hint, kind.struct)


@lower_getattr_generic(StructType)
def _read(context: Any, builder: Any, kind: StructType, address: Any, name: str) -> Any:
    place, field = _field(kind, name)
    value = builder.load(entry(builder, address, place, WORD), typ=context.get_value_type(field))
    if not isinstance(field, types.Number):
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # Only Python changes these.
    return value


@lower_setattr_generic(StructType)
def _write(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    place, field = _field(call.args[0], name)
    builder.store(
        context.cast(builder, values[1], call.args[1], field), entry(builder, values[0], place, WORD)
    )


def _is_ours(function: Callable) -> bool:
    return function.__module__.startswith("dpmath.") and not function.__closure__


def register_helpers(function: Callable) -> None:
    """Make the plain functions of its own package that a function names callable from compiled code."""
    package, named = function.__module__.partition(".")[0], inspect.getclosurevars(function)
    for other in filter(inspect.isfunction, [*named.globals.values(), *named.nonlocals.values()]):
        own = named.nonlocals or other.__module__.partition(".")[0] == package
        if own and other not in CALLABLE:
            CALLABLE.add(other)
            (register_inlined if _is_ours(other) else register_jitable(**HELPER_OPTIONS))(other)
            register_helpers(other)


def method(function: Callable) -> None:
    """Let compiled code call a function as a method of the struct that is its first argument."""
    register_helpers(function)
    _METHODS[function.__name__] = register_inlined(function)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Compiling makes so many objects that looking for garbage among them takes a tenth of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def compiled(function: Callable, signature: Any) -> Any:
    """Compile a function. Ours are kept on the disk, unless nothing can be written there."""
    with _COMPILING:  # Chains start in threads, and all want the same functions.
        return _compiled(function, signature)


@cache
def _compiled(function: Callable, signature: Any) -> Any:
    register_helpers(function)
    if _is_ours(function):
        stamped = FunctionType(function.__code__, function.__globals__)
        stamped.__qualname__ = f"{function.__qualname__}_{_SOURCES.hexdigest()[:12]}"
        with suppress(RuntimeError, OSError), _no_collection():
            return numba.cfunc(signature, cache=True, pipeline_class=Plain, **OPTIONS)(stamped)
    return numba.cfunc(signature, **OPTIONS)(function)
