"""Models as flat dictionaries of plain arrays, so that saving one needs no pickle."""

import dataclasses
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from .immutable import OURS


class UnknownFamily(ValueError):
    """A stored model is of a class that the reader was not given."""


def to_arrays(model: Any) -> dict[str, np.ndarray]:
    """Return the parameters of a base measure or a prior in a form that `numpy.savez` takes.

    >>> from dpmath.models import GammaPrior
    >>> arrays = to_arrays(GammaPrior(shape=2, rate=4))
    >>> list(arrays)
    ['family', 'shape', 'rate']
    >>> from_arrays(arrays)
    GammaPrior(shape=2.0, rate=4.0)
    """
    name = type(model).__name__
    if hasattr(model, "_stored"):
        parameters = model._stored()
    elif hasattr(model, "parameter_names") or dataclasses.is_dataclass(model):
        keys = getattr(model, "parameter_names", None) or [
            f.name for f in dataclasses.fields(model) if f.init
        ]
        parameters = {key: getattr(model, key) for key in keys}
    else:
        raise TypeError(f"A {name} cannot be stored without parameter_names: the keywords that rebuild it.")
    arrays = {"family": np.array(name if OURS.get(name) is type(model) else f"own {name}")}
    for key, value in parameters.items():
        if (array := np.array(str(value) if isinstance(value, Fraction) else value)).dtype == object:
            arrays |= {f"{key}.{inner}": part for inner, part in to_arrays(value).items()}
        else:
            arrays[f"{key}-exact" if isinstance(value, Fraction) else key] = array
    return arrays


def from_arrays(arrays: Mapping[str, np.ndarray], families: Iterable[type] = ()) -> Any:
    """Rebuild and validate the model that `to_arrays` stored. ``families`` are your own classes in it."""
    known, name = OURS | {f"own {own.__name__}": own for own in families}, str(arrays.get("family"))
    if name not in known:
        advice = f"If that is your class, pass families=[{name[4:]}]." if name.startswith("own ") else ""
        raise UnknownFamily(
            f"The stored model is of an unknown family, {name.removeprefix('own ')!r}. {advice}"
        )
    stored: dict[str, Any] = {}
    for key in arrays.keys() - {"family"}:
        if key.endswith(".family") and key.count(".") == 1:
            start = key.removesuffix("family")
            inner = {other.removeprefix(start): arrays[other] for other in arrays if other.startswith(start)}
            stored[start[:-1]] = from_arrays(inner, families)
        elif "." not in key:
            value: Any = arrays[key].item() if arrays[key].ndim == 0 else arrays[key]
            stored[key.removesuffix("-exact")] = Fraction(value) if key.endswith("-exact") else value
    try:
        return getattr(known[name], "_restored", known[name])(**stored)
    except (KeyError, TypeError) as error:
        raise ValueError(f"The stored model is incomplete, or does not fit its class: {error}") from None
