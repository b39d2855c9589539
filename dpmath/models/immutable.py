"""Value semantics for the models: read-only, compared and shown by their parameters."""

from typing import Any, ClassVar, NoReturn, Self, TypeVar

import numpy as np

Array = TypeVar("Array", bound=np.ndarray)
# The package's own models by name, which are all that a saved file can ask for.
OURS: dict[str, Any] = {}


def read_only(array: Array) -> Array:
    array.setflags(write=False)
    return array


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def _nested_tuples(value: Any) -> Any:
    return tuple(map(_nested_tuples, value)) if isinstance(value, list) else value


class Immutable:
    """A frozen dataclass in all but one respect: what is stored need not be what was passed.

    A Normal-Wishart is given S but keeps a factor of S⁻¹, and a sampler makes thousands of them
    a second from factors that are already known to be valid.
    """

    parameter_names: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith(f"{__package__}."):
            OURS[cls.__name__] = cls

    @classmethod
    def _trusted(cls, **attributes: Any) -> Self:
        """Build an instance from attributes that need no validation."""
        instance = object.__new__(cls)
        instance.__setstate__(attributes)
        return instance

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        for value in attributes.values():
            if type(value) is np.ndarray:
                read_only(value)
        self.__dict__.update(attributes)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} is immutable: build a new one to change {name}.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} is immutable: {name} cannot be deleted.")

    def _parameters(self) -> dict[str, Any]:
        return {name: _plain(getattr(self, name)) for name in self.parameter_names}

    def replace(self, **changes: Any) -> Self:
        """Return a copy with the named parameters changed."""
        return type(self)(**(self._parameters() | changes))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._parameters() == other._parameters()

    def __hash__(self) -> int:
        return hash(_nested_tuples(list(self._parameters().values())))

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._parameters().items())
        return f"{type(self).__name__}({arguments})"
