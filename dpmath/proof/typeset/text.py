"""Terms as plain text."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from dpmath.proof.terms import Apply, Symbol, Term
from dpmath.proof.typeset.names import plain_name, plain_symbol, untex
from dpmath.proof.typeset.pieces import Break, Level, Part, Piece, row
from dpmath.proof.typeset.printer import Printer


class TextPrinter(Printer):
    signs: ClassVar[Mapping[str, str]] = {
        "<": "<",
        "<=": "≤",
        ">": ">",
        ">=": "≥",
        "==": "=",
        "!=": "≠",
        "in": "∈",
        "definite": "≻",
        "pi": "π",
        "infinity": "∞",
        "empty": "∅",
        "zeros": "𝟎",
        "identity": "𝐈",
        "indicator": "𝟙",
        "exp": "exp",
        "log": "log",
        "gamma": "Γ",
        "digamma": "ψ",
        "trace": "tr",
        "det": "det",
        "sum": "Σ",
        "product": "Π",
        "integral": "∫",
        "differential": "d",
        "partial": "∂",
        "thin": " ",
        "transpose": "ᵀ",
        "inverse": "⁻¹",
        "join": "⊕",
        "maps": "↦",
        "proportional": "∝",
        "partitions": "𝒫",
        **{name: name for name in ("E", "Var", "Cov", "KL")},
        "entropy": "H",
        "against": " ‖ ",
        "dots": "…",
        "simplex": "Δ",
        "reals": "ℝ",
        "wide": "   ",
    }

    def spell(self, symbol: Symbol) -> str:
        return plain_symbol(symbol)

    def prime(self, name: str, count: int) -> str:
        return name + "′" * count

    def words(self, text: str) -> str:
        return text

    def fence(self, *parts: Part, pair: str = "()") -> Piece:
        return row(pair[0], *parts, pair[1])

    def raised(self, base: Piece, exponent: Piece) -> Piece:
        return row(base, "^", self.at_least(exponent, Level.ATOM), level=Level.POWER)

    def lowered(self, base: Piece, index: Piece) -> Piece:
        return row(base, "_", index.text if index.text.isalnum() else f"{{{index.text}}}")

    def times(self, left: Piece, right: Piece) -> Break:
        return Break("·")

    def limits(self, sign: str, below: Sequence[Piece], above: Piece | None = None) -> str:
        lower = f"_{{{', '.join(piece.text for piece in below)}}}" if below else ""
        return sign + lower + (f"^{{{above.text}}}" if above else "")

    def show_special(self, term: Term) -> Piece:
        return self.function(term.label, term.args) if term.args else Piece(term.label)

    def show_apply(self, term: Apply) -> Piece:
        template = term.definition.short or ""
        short = untex(re.sub(r"_\{#(\d)\}", r"_@\1", template))  # only subscripts can be filled in
        if short and self.is_short(term, short.replace("@", "#")):
            level = Level.POWER if "^" in short else Level.ATOM
            subscripts = [self.lowered(Piece(""), self.script(arg)).text for arg in term.args]
            return Piece(re.sub(r"_@(\d)", lambda place: subscripts[int(place[1]) - 1], short), level)
        name = term.definition.name  # "gamma_density" is a word, and "mu_c" a letter
        return self.function(name if len(name.partition("_")[2]) > 2 else plain_name(name), term.args)
