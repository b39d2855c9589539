"""Recursive descent. A product stays a flat `run`: how far ∑, log or / reach in it is left to `scope`."""

from __future__ import annotations

from collections.abc import Sequence

from dpmath.proof.readers.tex.chains import CLOSERS, OPENERS
from dpmath.proof.readers.tex.nodes import ACCENTS, Node, is_symbol, number
from dpmath.proof.readers.tex.spelling import FUNCTIONS
from dpmath.proof.readers.tex.tokens import Token, Unreadable, argument, is_letter

MOST_LEVELS = 40
NOTHING = Node("nothing")
_DIFFERENTIALS = {"d", r"\mathrm{d}", r"\partial"}
_TRANSPOSES = {"T", r"\top", r"\mathrm{T}", r"\mathrm{t}"}
_MARKS = {",": ",", ";": ";", "|": "|", r"\mid": "|", r"\|": "|"}
_INFIX = {r"\choose": "binom", r"\over": "frac", r"\brack": "stirling1", r"\brace": "stirling2"}
_CONSTANTS = {r"\infty": "infinity", r"\dots": "dots"}
_MATRICES = {rf"\begin{{{kind}matrix}}" for kind in ("", "p", "b")}


def parse(tokens: Sequence[Token], depth: int = 0) -> Node:
    """The tree of one side of an equation."""
    if depth > MOST_LEVELS:
        raise Unreadable(f"it is nested more than {MOST_LEVELS} levels deep", tokens[0].start)
    if not tokens:
        raise Unreadable("a side or a group is empty")
    return _Parser(tokens, depth).whole()


def _verbatim(tokens: Sequence[Token]) -> Node:
    """What has no value of its own, such as an event or a label, but can be told from other such things."""
    ops = (
        "name" if is_letter(t.text) else "number" if t.text in set("0123456789") else "mark" for t in tokens
    )
    parts = (Node(op, text=token.text, span=token[1:]) for op, token in zip(ops, tokens, strict=True))
    return Node("verbatim", *(part for part in parts if part.text not in ("{", "}")))


def _split(tokens: Sequence[Token], marks: set[str]) -> tuple[list[list[Token]], list[str]]:
    """The parts between marks that stand outside all brackets, and those marks."""
    parts, found, depth = [list[Token]()], [], 0
    for token in tokens:
        if not depth and token.text in marks:
            parts.append([])
            found.append(token.text)
        else:
            depth += (token.text in OPENERS or token.text in _MATRICES) - _closes(token.text)
            parts[-1].append(token)
    return parts, found


def _closes(text: str) -> bool:
    return text in CLOSERS or text.startswith(r"\end")


class _Parser:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self.tokens, self.at, self.depth = tokens, 0, depth
        self.open_integrals = 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].text if self.at + ahead < len(self.tokens) else ""

    def take(self) -> Token:
        if self.at >= len(self.tokens):
            raise Unreadable(f"nothing follows {self.tokens[-1].text}", self.tokens[-1].start)
        self.at += 1
        return self.tokens[self.at - 1]

    def made(self, first: Token, op: str, *args: Node, text: str = "") -> Node:
        return Node(op, *args, text=text, span=(first.start, self.tokens[self.at - 1].end))

    def inner(self, tokens: Sequence[Token]) -> Node:
        return parse(tokens, self.depth + 1)

    def loosely(self, tokens: Sequence[Token]) -> Node:
        try:
            return self.inner(tokens)
        except Unreadable:
            return _verbatim(tokens)

    def group(self) -> list[Token]:
        tokens, self.at = argument(self.tokens, self.at)
        return tokens

    def whole(self) -> Node:
        parts, infixes = _split(self.tokens, set(_INFIX))
        if len(infixes) == 1:
            return Node(_INFIX[infixes[0]], *map(self.inner, parts))
        terms = []
        while self.peek():
            first, negative = self.tokens[self.at], False
            while self.peek() in ("+", "-"):
                negative ^= self.take().text == "-"
            run = self.run()
            terms.append(self.made(first, "neg", run) if negative else run)
        return terms[0] if len(terms) == 1 else Node("add", *terms)

    def run(self) -> Node:
        items = [self.item()]
        while self.peek() and (self.peek() not in ("+", "-") or items[-1].op in ("dot", "slash", "function")):
            first = self.tokens[self.at]
            items.append(self.made(self.take(), "neg", self.item()) if first.text == "-" else self.item())
        return Node("run", *items)

    def item(self) -> Node:
        first = self.take()
        text = first.text
        if text in (r"\cdot", "*", "/"):
            return self.made(first, "slash" if text == "/" else "dot")
        if text == "{" and self.peek() == "}":  # it spaces a sign, or carries a script before a symbol
            self.take()
            mark = "".join(f" {t.text}" for script in self.limits() for t in script)
            item = self.item()
            return self.made(first, "sub", item, Node("mark", text=mark)) if mark else item
        if text in (r"\sum", r"\prod", r"\int"):
            return self.big_operator(first)
        if text[1:] in FUNCTIONS and text[0] == "\\":
            below, above = (self.inner(each) if each else NOTHING for each in self.limits())
            return self.made(first, "function", below, above, text=text[1:])
        if self.open_integrals and text in _DIFFERENTIALS and is_letter(self.peek()):
            self.open_integrals -= 1
            return self.made(first, "differential", self.item())
        return self.with_scripts(self.atom(first))

    def limits(self) -> tuple[list[Token], list[Token]]:
        found: dict[str, list[Token]] = {}
        while self.peek() in ("_", "^"):
            script = self.take().text
            found[script] = self.group()
        return found.get("_", []), found.get("^", [])

    def big_operator(self, first: Token) -> Node:
        below, above = self.limits()
        upper = self.inner(above) if above else NOTHING
        if first.text == r"\int":
            self.open_integrals += 1
            return self.made(first, "int", self.loosely(below) if below else NOTHING, upper)
        (index, *rest), signs = _split(below, {"="})
        if not below or not is_letter(below[0].text) or _split(below, {","})[1]:
            raise Unreadable(f"{first.text} needs one index under it", first.start)
        variable = Node("name", text=below[0].text)
        if len(below) == 1 or (len(index) == 1 and len(signs) == 1):
            lower = self.inner(rest[0]) if rest else NOTHING
        else:  # a set, such as x ∈ X or j ≠ i
            variable, lower = _alone(_Parser(below, self.depth + 1).item()), _verbatim(below[1:])
            variable = variable.args[0] if variable.op == "pow" else variable
        return self.made(first, "big", variable, lower, upper, text=first.text)

    def atom(self, first: Token) -> Node:
        text = first.text
        if text.isascii() and text.isdigit():
            while self.peek().isdigit() or (
                self.peek() == "." and self.peek(1).isdigit() and "." not in text
            ):
                text += self.take().text
            return self.made(first, "number", text=text)
        if is_letter(text) or text in _CONSTANTS:
            return self.made(first, _CONSTANTS.get(text, "name"), text=text)
        if text in ACCENTS:
            return self.accented(first, _alone(self.inner(self.group())))
        if text == r"\frac":
            return self.fraction(first, self.group(), self.group())
        if text == r"\binom":
            return self.made(first, "binom", self.inner(self.group()), self.inner(self.group()))
        if text == r"\sqrt" and self.peek() == "[":
            order, self.at = argument(self.tokens, self.at, "[]")
            return self.made(
                first, "pow", self.inner(self.group()), Node("frac", number(1), self.inner(order))
            )
        if text == r"\sqrt":
            return self.made(first, "sqrt", self.inner(self.group()))
        if text in ("|", r"\|"):
            return self.between_bars(first)
        if text in OPENERS or text in _MATRICES:
            return self.bracketed(first)
        cause = f"{text} has no opening bracket" if _closes(text) else f"the meaning of {text} is not known"
        raise Unreadable(cause, first.start)

    def accented(self, first: Token, base: Node) -> Node:
        if not is_symbol(base):
            raise Unreadable(f"{first.text} stands over more than a symbol", first.start)
        return self.renamed(first, base, first.text + "{%s}")

    def renamed(self, first: Token, symbol: Node, template: str) -> Node:
        if symbol.op == "sub":
            return self.made(first, "sub", self.renamed(first, symbol.args[0], template), *symbol.args[1:])
        return Node("name", text=template % symbol.text, span=self.made(first, "", symbol).span)

    def fraction(self, first: Token, above: list[Token], below: list[Token]) -> Node:
        if len(below) < 2 or not above or not {above[0].text, below[0].text} <= _DIFFERENTIALS:
            return self.made(first, "frac", self.inner(above), self.inner(below))
        variables = [_alone(self.inner(part)) for part in _split(below, _DIFFERENTIALS)[0][1:]]
        rest = above[1:]
        if rest and rest[0].text == "^":
            order, end = argument(rest, 1)
            rest = rest[end:]
            if len(variables) == 1 and variables[0].op == "pow" and [each.text for each in order] == ["2"]:
                variables = [variables[0].args[0]] * 2
            elif len(variables) == 1:
                raise Unreadable("only first and second derivatives are read", first.start)
        operator = self.made(first, "by", *variables)
        return self.made(first, "run", operator, Node("bracket", self.inner(rest))) if rest else operator

    def between_bars(self, first: Token) -> Node:
        parts, found = _split(self.tokens[self.at :], {first.text})
        if not found:
            raise Unreadable(f"a {first.text} has no partner", first.start)
        self.at += len(parts[0]) + 1
        return self.made(first, "abs" if first.text == "|" else "norm", self.inner(parts[0]))

    def bracketed(self, first: Token) -> Node:
        start, depth = self.at, 1
        while depth:
            if not self.peek():
                raise Unreadable(f"a {first.text} is never closed", first.start)
            text = self.take().text
            depth += (text in OPENERS or text in _MATRICES) - _closes(text)
        inside = self.tokens[start : self.at - 1]
        if first.text in _MATRICES:
            rows = [_split(row, {"&"})[0] for row in _split(inside, {"\\\\"})[0] if row]
            return self.made(first, "matrix", *(Node("row", *map(self.inner, row)) for row in rows))
        if first.text in ("(", "[", r"\{"):
            return self.made(first, "bracket", self.arguments(inside))
        if first.text == "{" and self.open_integrals and _split(inside[-3:-1], _DIFFERENTIALS)[1]:
            self.tokens = [*self.tokens[:start], *inside, *self.tokens[self.at :]]  # \int{f dx}
            self.at = start
            return self.item()
        if first.text == "{":
            content = _alone(self.inner(inside))
            plain = content.op not in ("add", "neg", "run")
            return self.made(first, content.op if plain else "group", *(content.args if plain else [content]),
                             text=content.text)  # fmt: skip
        op = {r"\lvert": "abs", r"\langle": "angle", r"\lfloor": "floor", r"\lceil": "ceil"}[first.text]
        return self.made(first, op, self.inner(inside))

    def arguments(self, tokens: Sequence[Token]) -> Node:
        """What stands in brackets: a formula, or failing that a list, such as x; a, b or y | θ."""
        if not _split(tokens, {",", ";", r"\mid"})[1]:
            try:
                return self.inner(tokens)
            except Unreadable as failure:
                if not _split(tokens, set(_MARKS))[1]:
                    return Node("verbatim", *_verbatim(tokens).args, text=str(failure))
        parts, marks = _split(tokens, set(_MARKS))
        return Node("list", *map(self.loosely, parts), text="".join(_MARKS[mark] for mark in marks))

    def with_scripts(self, base: Node) -> Node:
        above: list[Token] = []
        first = self.tokens[self.at - 1]
        while self.peek() in ("_", "^", "'", "!"):
            script = self.take().text
            if above and script != "_":
                base, above = self.raised(first, base, above), []
            if script == "_":
                base = self.made(first, "sub", base, *self.indices(self.group()))
            elif script == "!":
                base = self.made(first, "factorial", base)
            else:
                above = self.group() if script == "^" else [self.tokens[self.at - 1]]
        return self.raised(first, base, above) if above else base

    def indices(self, tokens: list[Token]) -> list[Node]:
        if all(is_letter(token.text) or token.text.isdigit() for token in tokens):
            return [_alone(self.inner([token])) for token in tokens]
        return [_alone(self.loosely(part)) for part in _split(tokens, {","})[0]]

    def raised(self, first: Token, base: Node, above: list[Token]) -> Node:
        texts = [token.text for token in above if token.text not in ("{", "}")]
        is_bracket = base.op == "sub" and base.args[0].op == "bracket" and len(base.args) == 2
        if is_bracket and _TRANSPOSES.isdisjoint(texts) and (texts != ["2"] or base.args[1].op == "number"):
            return self.made(first, "between", *base.args, self.inner(above))
        if len(texts) == 1 and texts[0] in _TRANSPOSES:
            return self.made(first, "transpose", base)
        if len(texts) == 2 and texts[0] in ("*", "'") and texts[1] in _TRANSPOSES:
            return self.made(first, "transpose", self.raised(first, base, [Token(texts[0], *first[1:])]))
        if len(texts) == 2 and texts[0] == "-" and texts[1] in _TRANSPOSES:
            return self.made(first, "transpose", Node("pow", base, Node("neg", number(1))))
        is_label = set(texts) <= {"'", "*", r"\dagger"} or (
            len(texts) == 1 and texts[0].startswith(r"\mathrm")
        )
        if is_label and is_symbol(base):
            return self.renamed(first, base, "%s'" if texts == ["'"] else f"{{%s}}^{{{' '.join(texts)}}}")
        if texts == ["'"]:
            return self.made(first, "transpose", base)
        if (
            len(texts) == 3 and texts[::2] == ["(", ")"] and is_symbol(base)
        ):  # the number of a sample or a step
            parts = base.args if base.op == "sub" else (base,)
            return self.made(first, "sub", *parts, *self.indices([t for t in above if t.text == texts[1]]))
        return self.made(first, "pow", base, self.inner(above))


def _alone(node: Node) -> Node:
    return node.args[0] if node.op == "run" and len(node.args) == 1 else node
