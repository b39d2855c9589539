class Sealed:
    """Base of the classes whose methods a proof relies on. Only their own module may extend them."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        for base in cls.__mro__[1:]:
            if Sealed in base.__bases__ and base.__module__ != cls.__module__:
                raise TypeError(f"{base.__name__} cannot be extended, since proofs rely on what it does")
