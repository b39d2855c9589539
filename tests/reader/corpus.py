"""Identities that a student of this book might type, each model-labelled true or false.

A false one is a true one with a typical slip, or a known way of fooling a checker.
"""

from dataclasses import dataclass

from tests.reader import (
    exercises_in_notation,
    exercises_in_sympy,
    first_course_in_notation,
    first_course_in_sympy,
    first_course_models,
    in_notation,
    in_sympy,
    matrices,
    matrices_set_aside,
    sums_in_notation,
    sums_in_sympy,
    sums_set_aside,
)


@dataclass(frozen=True)
class Identity:
    name: str
    true: bool
    lhs: object
    rhs: object
    given: tuple = ()


def _of(module):
    for truth, table in ((True, module.TRUE), (False, module.FALSE)):
        for name, (lhs, rhs, *given) in table.items():
            yield Identity(name, truth, lhs, rhs, tuple(given))


IN_SYMPY = [*_of(in_sympy), *_of(exercises_in_sympy), *_of(sums_in_sympy)]
IN_NOTATION = [*_of(in_notation), *_of(exercises_in_notation), *_of(sums_in_notation)]
MATRICES = [*_of(matrices), *_of(matrices_set_aside)]
FIRST_COURSE = [*_of(first_course_in_notation), *_of(first_course_in_sympy), *_of(first_course_models)]
CORPUS = [*IN_SYMPY, *IN_NOTATION, *_of(sums_set_aside), *MATRICES, *FIRST_COURSE]
