"""Blocks, Schur complements, and what happens to an inverse or a determinant when something is added."""

from dpmath.proof import Proof, result
from dpmath.proof.terms.constructors import Ne, block, det, identity, integer, zeros
from dpmath.theory.symbols import matrix

p, q = integer("p", at_least=1), integer("q", at_least=1)
A, B, C, D = matrix("A", rows=p), matrix("B", None, p, q), matrix("C", None, q, p), matrix("D", rows=q)
U, V = matrix("U", None, p, q), matrix("V", None, q, p)

_whole = block([[A, B], [C, D]])
_without_A, _without_D = D - C * A.inv * B, A - B * D.inv * C
_core = D.inv + V * A.inv * U


@result(
    "block.determinant",
    det(_whole),
    det(A) * det(_without_A),
    given=[Ne(det(A), 0)],
    title="The determinant of four blocks",
)
def block_determinant(proof: Proof) -> None:
    """The second factor is the Schur complement of $A$: what is left of $D$ once $C$ has been cleared."""
    proof.step(
        det(
            block([[A, zeros(p, q)], [C, identity(q)]])
            * block([[identity(p), A.inv * B], [zeros(q, p), _without_A]])
        ),
        why="Write it as a lower triangle of blocks times an upper one. Multiply out to check.",
    )
    proof.qed(why="Determinants multiply, and that of a triangle comes from its diagonal blocks.")


@result(
    "block.determinant_from_below",
    det(_whole),
    det(D) * det(_without_D),
    given=[Ne(det(D), 0)],
    title="The determinant of four blocks, from the other corner",
)
def block_determinant_from_below(proof: Proof) -> None:
    """Here the second factor is the Schur complement of $D$."""
    proof.step(
        det(
            block([[identity(p), B], [zeros(q, p), D]])
            * block([[_without_D, zeros(p, q)], [D.inv * C, identity(q)]])
        ),
        why="Write it as an upper triangle of blocks times a lower one. Multiply out to check.",
    )
    proof.qed(why="Determinants multiply, and that of a triangle comes from its diagonal blocks.")


@result(
    "block.complement",
    det(_without_A),
    det(_whole) / det(A),
    given=[Ne(det(A), 0)],
    title="The determinant of a Schur complement",
)
def complement_determinant(proof: Proof) -> None:
    """So if the whole has an inverse, the complement has one too."""
    proof.qed(by=block_determinant, why="Divide the determinant of four blocks by $|A|$.")


@result(
    "block.inverse",
    _whole.inv,
    block(
        [
            [A.inv + A.inv * B * _without_A.inv * C * A.inv, -A.inv * B * _without_A.inv],
            [-_without_A.inv * C * A.inv, _without_A.inv],
        ]
    ),
    given=[Ne(det(A), 0), Ne(det(_without_A), 0)],
    title="The inverse of four blocks",
)
def block_inverse(proof: Proof) -> None:
    """Only $A$ and its Schur complement need be inverted."""
    proof.note(Ne(det(_whole), 0), by=block_determinant)
    proof.qed(why="Multiply by the matrix, block by block, and the identity is left.")


@result(
    "block.inverse_from_below",
    _whole.inv,
    block(
        [
            [_without_D.inv, -_without_D.inv * B * D.inv],
            [-D.inv * C * _without_D.inv, D.inv + D.inv * C * _without_D.inv * B * D.inv],
        ]
    ),
    given=[Ne(det(D), 0), Ne(det(_without_D), 0)],
    title="The inverse of four blocks, from the other corner",
)
def block_inverse_from_below(proof: Proof) -> None:
    """For a covariance, the first block says that the precision of one part given the other is a corner."""
    proof.note(Ne(det(_whole), 0), by=block_determinant_from_below)
    proof.qed(why="Multiply by the matrix, block by block, and the identity is left.")


@result(
    "determinant.update",
    det(A + U * D * V),
    det(A) * det(D) * det(_core),
    given=[Ne(det(A), 0), Ne(det(D), 0)],
    title="The determinant lemma, for any rank",
)
def determinant_update(proof: Proof) -> None:
    """It trades a $p \\times p$ determinant for a $q \\times q$ one.

    With identities for $A$ and $D$ it is Sylvester's $|I + UV| = |I + VU|$.
    """
    proof.step(
        det(D) * det(block([[A, -U], [V, D.inv]])),
        by=block_determinant_from_below.at(B=-U, C=V, D=D.inv),
        why="$A + UDV$ is a Schur complement in this matrix of four blocks.",
    )
    proof.qed(by=block_determinant.at(B=-U, C=V, D=D.inv), why="Now start from the other corner.")


@result(
    "inverse.woodbury",
    (A + U * D * V).inv,
    A.inv - A.inv * U * _core.inv * V * A.inv,
    given=[Ne(det(A), 0), Ne(det(D), 0), Ne(det(_core), 0)],
    title="Woodbury's identity",
)
def woodbury(proof: Proof) -> None:
    """It trades a $p \\times p$ inverse for a $q \\times q$ one. For $q = 1$ it is Sherman and Morrison's."""
    proof.note(Ne(det(A + U * D * V), 0), by=determinant_update)
    proof.qed(why=r"Multiply by $A + UDV$. What stands before the long inverse is $UD$ times its matrix.")
