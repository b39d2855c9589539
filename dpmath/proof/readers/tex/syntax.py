"""Recursive descent. A product stays a flat `run`: how far ∑, log or / reach in it is left to `scope`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from dpmath.proof.readers.tex.chains import COMPARISONS, OPENERS
from dpmath.proof.readers.tex.cursor import TRANSPOSES, Cursor, alone
from dpmath.proof.readers.tex.nodes import ACCENTS, NOTHING, Node, head_of, is_symbol, number
from dpmath.proof.readers.tex.spelling import BLOCK, CASES, EVALUATED, FUNCTIONS, OPTIMA
from dpmath.proof.readers.tex.splitting import nesting, split, table, verbatim
from dpmath.proof.readers.tex.tokens import PROSE, Token, Unreadable, argument, is_letter
from dpmath.proof.readers.tex.usage import stem

MOST_LEVELS, MOST_ORDER, MOST_DIGITS = 40, 4, 1_000
_DIFFERENTIALS = {"d", r"\mathrm{d}", r"\partial"}
_MARKS = {",": ",", r"\cap": ",", ";": ";", ":": ";", "|": "|", r"\mid": "|", r"\|": "|"}
_INFIX = {r"\choose": "binom", r"\over": "frac", r"\brack": "stirling1", r"\brace": "stirling2"}
_CONSTANTS = {r"\infty": "infinity", r"\dots": "dots", r"\varnothing": "name"}
_COUNTS = {"C": "binom", "P": "falling"}
_BEFORE_A_SIGN = ("dot", "slash", "function", "big", "int", "by")
_BRACKETS = {r"\lvert": "abs", r"\langle": "angle", r"\lfloor": "floor", r"\lceil": "ceil"}


def parse(tokens: Sequence[Token], depth: int = 0) -> Node:
    """The tree of one side of an equation."""
    if depth > MOST_LEVELS:
        raise Unreadable(f"it is nested more than {MOST_LEVELS} levels deep", tokens[0].start)
    if not tokens:
        raise Unreadable("a side or a group is empty")
    return _Parser(tokens, depth).whole()


def _starts_a_symbol(text: str) -> bool:
    return is_letter(text) or text in ACCENTS or text == "{"


def _is_a_dot(tokens: Sequence[Token]) -> bool:
    return [token.text for token in tokens if token.text not in "{}"] == [r"\cdot"]


def _ends_with_a_differential(tokens: Sequence[Token], is_bracketed: bool) -> bool:
    *before, last = split([each for each in tokens if is_bracketed or each.text not in "{}"], _DIFFERENTIALS)[
        0
    ]
    is_a_symbol = (
        bool(last)
        and _starts_a_symbol(last[0].text)
        and (len(last) == 1 or last[1].text in "_^" or last[0].text in ACCENTS)
    )
    is_whole = is_bracketed and bool(split(tokens, {"+", "-", ",", r"\int"})[1])
    return bool(before) and is_a_symbol and not is_whole


class _Parser(Cursor):
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        super().__init__(tokens)
        self.depth, self.open_integrals = depth, 0

    def inner(self, tokens: Sequence[Token]) -> Node:
        return parse(tokens, self.depth + 1)

    def event_or_formula(self, tokens: Sequence[Token]) -> Node:
        for connective in (r"\lor", r"\land"):
            if len(events := split(tokens, {connective})[0]) > 1:
                inner = (_Parser(each, self.depth + 1).event_or_formula(each) for each in events)
                return Node("event", *inner, text=" ".join([connective] * (len(events) - 1)))
        sides, signs = split(tokens, COMPARISONS)
        return Node("event", *map(self.inner, sides), text=" ".join(signs)) if signs else self.inner(tokens)

    def loosely(self, tokens: Sequence[Token]) -> Node:
        try:
            return verbatim(tokens) if _is_a_dot(tokens) else self.event_or_formula(tokens)
        except Unreadable:
            return verbatim(tokens)

    def whole(self) -> Node:
        parts, infixes = split(self.tokens, _INFIX)
        if len(infixes) == 1:
            return Node(
                _INFIX[infixes[0]], self.inner(parts[0]), self.lower_part(_INFIX[infixes[0]], parts[1])
            )
        parts, infixes = split(self.tokens, (r"\oplus", r"\to", r"\cup", r"\setminus"))
        if infixes:
            last = len(self.tokens) - len(parts[-1]) - 1
            return Node("infix", self.inner(self.tokens[:last]), self.inner(parts[-1]), text=infixes[-1])
        terms = []
        while self.peek():
            first, negative = self.tokens[self.at], False
            while self.peek() in ("+", "-"):
                negative ^= self.take().text == "-"
            run = self.run()
            while self.peek() == r"\otimes":
                sign = self.take().text
                run = Node("run", Node("kronecker", run, self.run(), text=sign))
            terms.append(self.made(first, "neg", run) if negative else run)
        return terms[0] if len(terms) == 1 else Node("add", *terms)

    def lower_part(self, op: str, tokens: Sequence[Token]) -> Node:
        """That of a binomial coefficient may be a list."""
        is_group = len(tokens) > 1 and tokens[0].text == "{" and argument(tokens, 0)[1] == len(tokens)
        parts, commas = split(tokens[1:-1] if is_group else tokens, {","})
        is_list = op == "binom" and commas
        return Node("list", *map(self.inner, parts), text="".join(commas)) if is_list else self.inner(tokens)

    def run(self) -> Node:
        items = [self.item()]
        while self.peek() and (self.peek() not in ("+", "-", r"\otimes") or items[-1].op in _BEFORE_A_SIGN):
            first = self.tokens[self.at]
            if first.text == "+" and items[-1].op == "dot":  # a stray dot
                return Node("run", *items[:-1])
            items += self.negated(items[-1]) if first.text == "-" else [self.item()]
        if sum(item.op in _BEFORE_A_SIGN[1:] for item in items) > MOST_LEVELS:
            raise Unreadable(f"it is nested more than {MOST_LEVELS} levels deep", items[0].start)
        return Node("run", *items)

    def negated(self, before: Node) -> list[Node]:
        """The item after a minus sign. In ∑ −log p the sign is a factor, since log has yet to take its p."""
        sign, item = self.take(), self.item()
        if item.op in _BEFORE_A_SIGN and before.op not in ("slash", "function"):
            return [Node("neg", number(1), span=(sign.start, sign.end)), item]
        return [self.made(sign, "neg", item)]

    def item(self) -> Node:
        first = self.take()
        text = first.text
        if text in (r"\cdot", "*", "/"):
            return self.made(first, "slash" if text == "/" else "dot")
        if (text, self.peek()) == ("{", "}") or text in ("_", "^"):
            self.at += 1 if text == "{" else -1
            return self.after_its_script(first, [token for script in self.limits() for token in script])
        if text == r"\neg" and self.peek() != text:
            return self.made(first, "not", self.item(), text=text)
        if text in (r"\sum", r"\prod", r"\int", r"\lim", r"\nabla"):
            return getattr(self, f"after_{text[1:]}")(first, *self.limits())
        if text[0] == "\\" and text[1:] in OPTIMA:
            return self.optimum(first, self.limits()[0])
        if text[0] == "\\" and text[1:] in FUNCTIONS:
            below, above = (self.inner(each) if each else NOTHING for each in self.limits())
            return self.made(first, "function", below, above, text=text[1:])
        if text == EVALUATED or (text in ("|", r"\rvert") and self.peek() in ("_", "^")):
            return self.made(
                first, "bar", *(self.loosely(each) if each else NOTHING for each in self.limits())
            )
        if self.open_integrals and text in _DIFFERENTIALS and self.is_at_a_differential():
            self.open_integrals -= 1
            return self.made(first, "differential", self.item())
        return self.slashed_derivative(first) or self.with_scripts(self.atom(first))

    def after_its_script(self, first: Token, script: list[Token]) -> Node:
        """A script before a symbol, as in ₙCₖ and ᵗA. With none, the {} only spaces a sign."""
        item, mark = self.item(), " ".join(token.text for token in script)
        if mark in {*TRANSPOSES, "t"}:
            return self.made(first, "transpose", item)
        if script and item.op == "sub" and (op := _COUNTS.get(stem(head_of(item)))) and len(item.args) == 2:
            return self.made(first, op, self.inner(script), item.args[1])
        return self.made(first, "sub", item, Node("mark", text=f" {mark}")) if mark else item

    def slashed_derivative(self, first: Token) -> Node | None:
        """∂f/∂x, if one starts here."""
        if first.text not in _DIFFERENTIALS:
            return None
        (above, *later), marks = split(self.tokens[self.at :], {"/", "+", "-"})
        below = [token.text for token in later[0][:2]] if marks[:1] == ["/"] else []
        if len(below) < 2 or below[0] != first.text or not _starts_a_symbol(below[1]):
            return None
        start = self.at + len(above) + 1
        self.at = start + 1
        self.item()
        return self.derivative(first, above, list(self.tokens[start : self.at]))

    def is_at_a_differential(self) -> bool:
        if self.tokens[self.at - 1].text == "d" and split(self.tokens[self.at :], {r"\mathrm{d}"})[1]:
            return False
        if self.peek() not in ("(", "["):
            return _starts_a_symbol(self.peek())
        return not any(token.text in _DIFFERENTIALS for token in self.tokens[self.at :]) or (
            self.tokens[self.at - 1].text != "d"
        )

    def after_int(self, first: Token, below: list[Token], above: list[Token]) -> Node:
        self.open_integrals += 1
        limits = self.loosely(below) if below else NOTHING, self.inner(above) if above else NOTHING
        return self.made(first, "int", *limits, text=first.text)

    def after_lim(self, first: Token, below: list[Token], _: list[Token]) -> Node:
        parts, arrows = split(split(below, {";"})[0][0], {r"\to", r"\downarrow", r"\uparrow"})
        if len(arrows) != 1 or not is_symbol(variable := alone(self.inner(parts[0]))):
            raise Unreadable("a limit does not say what tends to what", first.start)
        is_one_sided = arrows != [r"\to"]
        target = verbatim(below[len(parts[0]) :]) if is_one_sided else self.loosely(parts[1])
        return self.made(first, "big", variable, target, NOTHING, text=first.text)

    def after_nabla(self, first: Token, below: list[Token], above: list[Token]) -> Node:
        if [token.text for token in above] not in ([], ["2"]):
            raise Unreadable("∇ is read only with the power 2", first.start)
        return self.made(first, "by", *[alone(self.inner(below)) if below else NOTHING] * (1 + len(above)))

    def after_sum(self, first: Token, below: list[Token], above: list[Token]) -> Node:
        if below and below[0].text.isdigit() and not split(below, COMPARISONS)[1]:  # ∑_1^n
            below = [*self.first_index(first), Token("=", *first[1:]), *below]
        below = below or self.first_index(first)
        (own, *others), marks = split(below, {",", ";"})
        skipped = [split(each, {r"\neq"})[0][1] for each in others if split(each, {r"\neq"})[1]]
        if others and len(skipped) < len(others):  # ∑_{i,j=1}^n is one sum inside another
            if not all(each and is_letter(each[0].text) for each in (own, *others)) or ";" in marks:
                raise Unreadable(f"the indices of {first.text} are not clear", first.start)
            below, braces = below[len(own) + 1 :], [Token(each, *first[1:]) for each in "_{}^{}"]
            self.put_back([first, *braces[:2], *below, *braces[2:5], *above, braces[5]])
            own = own + others[-1][1:] * (len(own) == 1)
        if not own or not _starts_a_symbol(own[0].text):
            raise Unreadable(f"{first.text} needs an index under it", first.start)
        (index, *rest), signs = split(own, {"=", r"\neq", r"\in", "<", r"\leq", r"\geq", ">", r"\notin"})
        variable = alone(_Parser(index, self.depth + 1).item())
        variable = variable.args[0] if variable.op == "pow" else variable
        if signs == [r"\neq"]:
            skipped, signs = rest, []
        lower = self.lower_limit(signs, rest, own[len(index) :]) if signs else NOTHING
        if (
            signs == ["="] and split(index, {"+", ":", "|", r"\mid"})[1]
        ):  # as in n_1 + n_2 = n, or i : z_i = k
            lower = Node("verbatim", self.loosely(index), lower)
        lower = Node("except", lower, self.inner(skipped[0])) if skipped else lower
        upper = self.loosely(above) if above else Node("infinity") if signs == [r"\geq"] else NOTHING
        return self.made(first, "big", variable, lower, upper, text=first.text)

    after_prod = after_sum

    def lower_limit(self, signs: list[str], rest: list[list[Token]], tokens: list[Token]) -> Node:
        if signs in (["="], [r"\geq"]):
            return self.inner(rest[0])
        texts = [token.text for token in rest[0]]
        if (
            signs == [r"\in"]
            and texts[:1] == [r"\{"]
            and all(each.isdigit() or each == "," for each in texts[1:-1])
        ):
            return Node("among", *map(self.inner, split(rest[0][1:-1], {","})[0]))
        is_partitions = signs == [r"\in"] and texts[:2] == [r"\mathcal{P}", "_"]
        return Node("verbatim", self.loosely(rest[0])) if is_partitions else verbatim(tokens)

    def first_index(self, first: Token) -> list[Token]:
        """A bare ∑ runs over the first letter that is a subscript after it, or else over a usual counter."""
        rest = [token for token in self.tokens[self.at :] if token.text != "{"]
        found = (b for a, b in pairwise(rest) if a.text == "_" and b.text.islower())
        counters = (each for letter in "kijnmxN" for each in rest if each.text == letter)
        return [Token(each.text, *first[1:]) for each in (*found, *counters) if len(each.text) == 1][:1]

    def optimum(self, first: Token, below: list[Token]) -> Node:
        if not below and self.peek() in ("(", r"\{", "["):
            return self.made(first, "name", text=rf"\mathrm{{{first.text[1:]}}}")
        named = split(below, {r"\in", ">"})[0][0]
        variables = self.arguments(named) if below else NOTHING
        domain = verbatim(below[len(named) :]) if below[len(named) :] else NOTHING
        body, self.at = self.inner(self.tokens[self.at :]), len(self.tokens)
        return self.made(first, "optimum", variables, domain, body, text=first.text[1:])

    def atom(self, first: Token) -> Node:
        text = first.text
        if text.isascii() and text.isdigit():
            while self.peek() in set("0123456789") or (
                self.peek() == "." and self.peek(1) in set("0123456789") and "." not in text
            ):
                text += self.take().text
            if len(text) > MOST_DIGITS:
                raise Unreadable(f"a number has more than {MOST_DIGITS:,} digits", first.start)
            return self.made(first, "number", text=text)
        if is_letter(text) or text in _CONSTANTS:
            return self.made(first, _CONSTANTS.get(text, "name"), text=text)
        if text in ACCENTS:
            return self.accented(first, alone(self.inner(self.group())))
        if text == r"\frac":
            return self.fraction(first, self.group(), self.group())
        if text == r"\binom":
            return self.made(first, "binom", self.inner(self.group()), self.lower_part("binom", self.group()))
        if text == r"\sqrt" and self.peek() == "[":
            order, self.at = argument(self.tokens, self.at, "[]")
            return self.made(
                first, "pow", self.inner(self.group()), Node("frac", number(1), self.inner(order))
            )
        if text == r"\sqrt":
            return self.made(first, "sqrt", self.inner(self.group()))
        if text in ("|", r"\|", r"\mid"):
            return self.between_bars(first)
        if text in OPENERS or text in (BLOCK, CASES):
            return self.bracketed(first)
        cause = (
            f"{text} has no opening bracket" if nesting(text) < 0 else f"the meaning of {text} is not known"
        )
        raise Unreadable(cause, first.start)

    def accented(self, first: Token, base: Node) -> Node:
        if base.op == "pow" and is_symbol(base.args[0]):  # the estimate of σ² is taken for the square of σ's
            power = self.made(first, "pow", self.accented(first, base.args[0]), base.args[1])
            return self.made(first, "mean", base, power) if first.text == r"\bar" else power
        if not is_symbol(base) and first.text == r"\bar":
            return self.made(first, "mean", base)
        if not is_symbol(base):
            raise Unreadable(f"{first.text} stands over more than a symbol", first.start)
        return self.renamed(first, base, first.text + "{%s}")

    def fraction(self, first: Token, above: list[Token], below: list[Token]) -> Node:
        texts = [token.text for token in below]
        marks = {r"\delta"} if texts[:1] == [r"\delta"] else _DIFFERENTIALS  # some write δ for ∂
        is_derivative = len(below) > 1 and texts[0] in marks and _starts_a_symbol(texts[1])
        is_derivative |= texts[:1] == [r"\partial"] and texts[1:2] in (["("], [r"\log"], [r"\ln"])
        if is_derivative and above and above[0].text in marks:
            return self.derivative(first, above[1:], below)
        if (
            self.open_integrals
            and len(above) > 1
            and above[-2].text in _DIFFERENTIALS
            and is_letter(above[-1].text)
        ):
            made = self.made(
                first, "frac", self.inner(above[:-2]) if above[:-2] else number(1), self.inner(below)
            )
            self.put_back(above[-2:])
            return made
        return self.made(first, "frac", self.inner(above), self.inner(below))

    def derivative(self, first: Token, rest: list[Token], below: list[Token]) -> Node:
        variables = [alone(self.inner(part)) for part in split(below, {below[0].text})[0][1:]]
        if rest and rest[0].text == "^":
            order, end = argument(rest, 1)
            rest, times = rest[end:], "".join(each.text for each in order)
            if (
                len(variables) == 1
                and variables[0].op == "pow"
                and times in map(str, range(2, MOST_ORDER + 1))
            ):
                variables = [variables[0].args[0]] * int(times)
            elif len(variables) == 1:
                raise Unreadable(
                    f"only derivatives of a fixed order up to {MOST_ORDER} are read", first.start
                )
        operator = self.made(first, "by", *variables)
        return self.made(first, "run", operator, Node("bracket", self.inner(rest))) if rest else operator

    def between_bars(self, first: Token) -> Node:
        doubled = first.text == self.peek() == "|"
        self.at += doubled
        parts, found = split(self.tokens[self.at :], {first.text})
        if len(found) <= doubled or (doubled and parts[1]):
            raise Unreadable(f"a {first.text} has no partner", first.start)
        self.at += len(parts[0]) + 1 + doubled
        return self.made(first, "norm" if first.text == r"\|" or doubled else "abs", self.inner(parts[0]))

    def bracketed(self, first: Token) -> Node:
        start, depth = self.at, 1
        while depth:
            if not self.peek():
                raise Unreadable(f"a {first.text} is never closed", first.start)
            depth += nesting(self.take().text)
        inside = self.tokens[start : self.at - 1]
        if first.text == BLOCK:
            rows = [[self.inner(cell) for cell in row if cell] for row in table(inside)]
            return self.made(first, "matrix", *(Node("row", *row) for row in rows if row))
        if first.text == CASES:
            return self.made(first, "cases", *(part for row in table(inside) for part in self.case(row)))
        if (
            first.text in "{("
            and self.open_integrals
            and _ends_with_a_differential(inside, first.text == "(")
        ):
            self.put_back(inside)  # \int{f dx}, or G(dx)
            item = self.item()
            return (
                self.made(first, item.op, *item.args, text=first.text) if item.op == "differential" else item
            )
        branches = (
            [split(each, {PROSE})[0] for each in split(inside, {";"})[0]] if first.text == r"\{" else []
        )
        if len(branches) > 1 and all(len(each) > 1 for each in branches):  # {a if b; c otherwise}
            cells = ([cell for cell in each if cell] for each in branches)
            return self.made(first, "cases", *(part for each in cells if each for part in self.case(each)))
        # In \ln{x}^2 the braces may be meant as brackets.
        is_argument = start > 1 and self.tokens[start - 2].text[1:] in FUNCTIONS and self.peek() == "^"
        if first.text in ("(", "[", r"\{") or (first.text == "{" and is_argument):
            return self.made(first, "bracket", self.arguments(inside))
        if first.text == "{":
            content = alone(self.inner(inside))
            plain = content.op not in ("add", "neg", "run")
            return self.made(first, content.op if plain else "group", *(content.args if plain else [content]),
                             text=content.text)  # fmt: skip
        if first.text == r"\langle" and len(parts := split(inside, {","})[0]) == 2:
            left, right = (Node("bracket", self.inner(part)) for part in parts)
            return self.made(first, "group", Node("run", Node("transpose", left), right))
        return self.made(first, _BRACKETS[first.text], self.inner(inside))

    def case(self, cells: list[list[Token]]) -> tuple[Node, Node]:
        """A value and its condition, which is nothing for "otherwise"."""
        cells = [[each for each in cell if each.text != r"\quad"] for cell in cells]
        value, *rest = ([each for each in cell if each.text not in (",", ".", ";", PROSE)] for cell in cells)
        test = [token for cell in rest for token in cell]
        test = (
            test[1:-1] if test and test[0].text == "(" and argument(test, 0, "()")[1] == len(test) else test
        )
        commas = split(cells[0], {",", "."})
        value = cells[0][:-1] if commas[1] and not commas[0][-1] else cells[0]
        condition = self.loosely(test) if test else NOTHING
        return self.inner(value), condition if condition.op in ("event", "verbatim") else NOTHING

    def arguments(self, tokens: Sequence[Token]) -> Node:
        """What stands in brackets: a formula, an event, or a list such as x; a, b or y | θ."""
        if _is_a_dot(tokens):
            return Node("name", text=r"\cdot", span=tokens[0][1:])
        if not split(tokens, {",", ";", ":", r"\mid", r"\cap"})[1]:
            try:
                return self.event_or_formula(tokens)
            except Unreadable as failure:
                if not split(tokens, _MARKS)[1]:
                    return verbatim(tokens, str(failure))
        parts, marks = split(tokens, _MARKS)
        kept = [(part, mark) for part, mark in zip(parts, [*marks, ""], strict=True) if part or mark != "|"]
        return Node(
            "list",
            *(self.loosely(part) for part, _ in kept),
            text="".join(_MARKS.get(m, "") for _, m in kept),
        )
