"""A place in a row of tokens, and the scripts that may follow any part of a formula."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from dpmath.proof.readers.tex.nodes import ACCENTS, Node, is_symbol, number
from dpmath.proof.readers.tex.splitting import split, verbatim
from dpmath.proof.readers.tex.tokens import Token, Unreadable, argument, is_letter

MOST_SCRIPTS = 8
TRANSPOSES = {"T", r"\top", r"\mathrm{T}", r"\mathrm{t}", r"\bm T", r"\mathcal{T}"}
_TOTALS = {r"\cdot", "."}
_TAKES = {r"\frac": 2, r"\sqrt": 1} | dict.fromkeys(ACCENTS, 1)


def alone(node: Node) -> Node:
    return node.args[0] if node.op == "run" and len(node.args) == 1 else node


class Cursor(ABC):
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.at = tokens, 0

    @abstractmethod
    def inner(self, tokens: Sequence[Token]) -> Node:
        """The tree of a formula that stands inside this one."""

    @abstractmethod
    def loosely(self, tokens: Sequence[Token]) -> Node:
        """The same for what may be an event or a label."""

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].text if self.at + ahead < len(self.tokens) else ""

    def take(self) -> Token:
        if self.at >= len(self.tokens):
            raise Unreadable(f"nothing follows {self.tokens[-1].text}", self.tokens[-1].start)
        self.at += 1
        return self.tokens[self.at - 1]

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.tokens = [*self.tokens[: self.at], *tokens, *self.tokens[self.at :]]

    def made(self, first: Token, op: str, *args: Node, text: str = "") -> Node:
        return Node(op, *args, text=text, span=(first.start, self.tokens[self.at - 1].end))

    def group(self) -> list[Token]:
        r"""An argument. As in ``x^\frac12``, it may be a command with arguments of its own."""
        start, takes = self.at, _TAKES.get(self.peek(), 0)
        tokens, self.at = argument(self.tokens, self.at)
        for _ in range(takes):
            self.at = argument(self.tokens, self.at)[1]
        return list(self.tokens[start : self.at]) if takes else tokens

    def limits(self) -> tuple[list[Token], list[Token]]:
        found: dict[str, list[Token]] = {}
        while self.peek() in ("_", "^"):
            script = self.take().text
            found[script] = self.group()
        return found.get("_", []), found.get("^", [])

    def renamed(self, first: Token, symbol: Node, template: str) -> Node:
        if symbol.op == "sub":
            return self.made(first, "sub", self.renamed(first, symbol.args[0], template), *symbol.args[1:])
        return Node("name", text=template % symbol.text, span=self.made(first, "", symbol).span)

    def with_scripts(self, base: Node) -> Node:
        above: list[Token] = []
        first, count = self.tokens[self.at - 1], 0
        while self.peek() in ("_", "^", "'", "!", r"\%"):
            if (count := count + 1) > MOST_SCRIPTS:
                raise Unreadable(f"more than {MOST_SCRIPTS} scripts follow one another", first.start)
            script = self.take().text
            if above and script != "_":
                base, above = self.raised(first, base, above), []
            if script == "_":
                below = self.group()
                is_plain_norm = base.op == "norm" and [each.text for each in below] in (["2"], ["F"])
                base = base if is_plain_norm else self.made(first, "sub", base, *self.indices(below))
            elif script in ("!", r"\%"):
                base = self.made(first, "factorial" if script == "!" else "percent", base)
            else:
                above = self.group() if script == "^" else [self.tokens[self.at - 1]]
        return self.raised(first, base, above) if above else base

    def indices(self, tokens: list[Token]) -> list[Node]:
        if {token.text for token in tokens} == {"*"}:
            return [Node("name", text=r"\ast", span=token[1:]) for token in tokens]
        if all(is_letter(token.text) or token.text.isdigit() for token in tokens):
            return [alone(self.inner([token])) for token in tokens]
        if not _TOTALS.isdisjoint((tokens[0].text, tokens[-1].text)):  # n_{·k} is a total over one index
            kept = [token for token in tokens if token.text != ","]
            if all(is_letter(token.text) or token.text in _TOTALS for token in kept):
                return [
                    alone(self.inner([each])) if is_letter(each.text) else verbatim([each]) for each in kept
                ]
        parts = split(tokens, {","})[0]
        return [
            verbatim(each) if each and each[0].text == r"\neg" else alone(self.loosely(each))
            for each in parts
        ]

    def raised(self, first: Token, base: Node, above: list[Token]) -> Node:
        texts = [token.text for token in above if token.text not in ("{", "}")]
        is_bracket = base.op == "sub" and base.args[0].op == "bracket" and len(base.args) == 2
        if is_bracket and TRANSPOSES.isdisjoint(texts) and (texts != ["2"] or base.args[1].op == "number"):
            return self.made(first, "between", *base.args, self.loosely(above))
        if len(texts) == 1 and texts[0] in TRANSPOSES:
            return self.made(first, "transpose", base)
        if len(texts) > 1 and texts[0] in ("*", "'", "(") and texts[-1] in TRANSPOSES:
            return self.made(first, "transpose", self.raised(first, base, _without(above, texts[-1])))
        if len(texts) > 1 and above[0].text in ("*", "'") and texts[-1].isdigit():  # s^{*2}
            return self.raised(first, self.raised(first, base, above[:1]), above[1:])
        if len(texts) == 2 and texts[0] == "-" and texts[1] in TRANSPOSES:
            return self.made(first, "transpose", Node("pow", base, Node("neg", number(1))))
        is_label = set(texts) <= {"'", "*", "+", "-", r"\dagger"} or (
            len(texts) == 1 and texts[0].startswith(r"\mathrm")
        )
        if (is_label or _leaves_an_item_out(base, texts)) and is_symbol(base):
            primes = set(texts) == {"'"}
            return self.renamed(
                first, base, f"%s{''.join(texts)}" if primes else f"{{%s}}^{{{' '.join(texts)}}}"
            )
        if texts == ["'"]:
            return self.made(first, "prime", base)
        if texts[:1] == [r"\underline"] or (texts[:1] == [r"\bar"] and texts[1:2] in (["n"], ["k"], ["m"])):
            return self.made(
                first, "rising" if texts[0] == r"\bar" else "falling", base, self.inner(above[1:])
            )
        if (
            texts
            and texts[0] + texts[-1] in ("()", "[]")
            and is_symbol(base)
            and _numbers_a_sample(texts[1:-1])
        ):
            inside = [token for token in above if token.text not in "{}"][1:-1]
            return self.made(first, "sub", *(base.args or (base,)), *self.indices(inside))
        return self.made(first, "pow", base, self.inner(above))


def _without(tokens: list[Token], text: str) -> list[Token]:
    return [token for token in tokens if token.text not in (text, "{", "}")]


def _leaves_an_item_out(base: Node, texts: list[str]) -> bool:
    """As in a Gibbs sampler's n^{¬i}, n^{∖i}, n_k^{−i} and n_k^{−(d, w)}. But x^{−i} is a power."""
    is_plain = all(is_letter(each) or each in "(,)" for each in texts[1:])
    is_an_item = base.op == "sub" and not set(texts).isdisjoint("ij,")
    marks = (r"\neg", r"\backslash", r"\setminus", *["-"] * is_an_item)
    return len(texts) > 1 and texts[0] in marks and is_plain


def _numbers_a_sample(texts: list[str]) -> bool:
    """As in x^{(i)}, θ^{(t+1)} and W^{[l]}, where the brackets are no exponent's."""
    return len(texts) == 1 or (
        len(texts) == 3 and texts[0] in "ijkt" and texts[1] in "+-" and texts[2] == "1"
    )
