"""One spelling for each thing: spacing, sizes and colours go, and a word becomes one token."""

from collections.abc import Iterator, Mapping

from dpmath.proof.readers.tex.macros import MOST_TOKENS, Macro, expanded
from dpmath.proof.readers.tex.tokens import Token, Unreadable, argument, is_letter, lex

FUNCTIONS = {"exp", "log", "ln", "det", "tr", "erf", "erfc", "arctan", "arcsin", "arccos"}
FUNCTIONS |= {"sin", "cos", "tan", "cot", "sinh", "cosh", "tanh"}
PROSE = r"\text"
_SYNONYMS = {
    "": r"\, \; \: \! ~ \displaystyle \textstyle \limits \nolimits \nonumber \notag \strut \relax $",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\cdot": r"\times",
    r"\dots": r"\ldots \cdots \dotsc \dotsb \vdots \ddots",
    r"\leq": r"\le \leqslant \leqq",
    r"\geq": r"\ge \geqslant \geqq",
    r"\neq": r"\ne",
    "<": r"\lt",
    ">": r"\gt",
    "|": r"\vert",
    r"\|": r"\Vert \lVert \rVert \parallel",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\quad": r"\qquad",
    r"\bar": r"\overline",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\top": r"\intercal",
    "*": r"\ast \star",
    "'": r"\prime",
    ":=": r"\coloneqq \triangleq \equiv",
    r"\mathrm{Pr}": r"\Pr",
    r"\Rightarrow": r"\Leftrightarrow \implies \iff \Longrightarrow \Longleftrightarrow \therefore",
}
_SPELT = {other: one for one, others in _SYNONYMS.items() for other in others.split()} | {r"\ ": ""}
_KEPT_OF_DECORATIONS = {
    r"\label \tag \color \phantom \hphantom \vphantom \hspace \vspace": Macro(1, []),
    r"\boxed \cancel \mathop \mathit \smash": Macro(1, lex("{#1}")),
    r"\textcolor \colorbox": Macro(2, lex("{#2}")),
    r"\overset \stackrel \underset": Macro(2, lex("#2")),
}
_DECORATIONS = {name: macro for names, macro in _KEPT_OF_DECORATIONS.items() for name in names.split()}
_SIZES = {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
_SIZES |= {r"\left", r"\right", r"\middle"}
_BARS = {r"\left": r"\lvert", r"\right": r"\rvert", r"\middle": r"\mid"}
_BOLD = {r"\bm", r"\mathbf", r"\boldsymbol", r"\pmb", r"\vec", r"\textbf"}
_UPRIGHT = {r"\mathrm", r"\operatorname", r"\mathsf", r"\text", r"\textrm", r"\textit", r"\mbox", r"\mathtt"}
_OTHER_FONTS = {r"\mathcal", r"\mathbb", r"\mathscr", r"\mathfrak"}
_OLD_FONTS = {r"\rm": r"\mathrm", r"\bf": r"\bm", r"\cal": r"\mathcal", r"\sf": r"\mathrm"}
_CONNECTIVES = {"if", "and", "or", "where", "for", "with", "when", "otherwise", "since", "then", "so", "as"}


def tokens_of(source: str, offset: int, macros: Mapping[str, Macro]) -> list[Token]:
    """The tokens of one formula, with macros expanded and one spelling for each thing."""
    if len(tokens := lex(source, offset)) > MOST_TOKENS:
        raise Unreadable(f"it has more than {MOST_TOKENS:,} tokens", offset)
    try:
        return list(_respelt(expanded(tokens, {**macros, **_DECORATIONS})))
    except RecursionError:
        raise Unreadable("it is nested too deeply", offset) from None


def _respelt(tokens: list[Token]) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        (text, start, end), at = tokens[at], at + 1
        following = tokens[at].text if at < len(tokens) else ""
        if text in _SIZES and following:
            bracket, at = _SPELT.get(following, following), at + 1
            if bracket != ".":
                yield Token(_BARS.get(text, "|") if bracket == "|" else bracket, start, tokens[at - 1].end)
        elif text in (r"\underbrace", r"\overbrace") or (
            text == r"\underline" and not _is_raised(tokens, at)
        ):
            inside, at = argument(tokens, at)
            if at < len(tokens) and tokens[at].text in ("_", "^"):
                _, at = argument(tokens, at + 1)
            yield from [Token("{", start, end), *_respelt(inside), Token("}", start, tokens[at - 1].end)]
        elif text == "{" and following in _OLD_FONTS:
            inside, at = argument(tokens, at - 1)
            yield from _in_font(_OLD_FONTS[following], inside[1:], start, tokens[at - 1].end)
        elif text in _BOLD | _UPRIGHT | _OTHER_FONTS:
            inside, at = argument(tokens, at + (following == "*"))
            yield from _in_font(text, inside, start, tokens[at - 1].end)
        elif text == "\\\\" and following == "[" and tokens[at].start == end:  # extra space between rows
            _, at = argument(tokens, at, "[]")
            yield Token(text, start, end)
        elif spelt := _SPELT.get(text, text):
            yield Token(spelt, start, end)


def _is_raised(tokens: list[Token], after: int) -> bool:
    """An underlined exponent is a falling power, and no decoration."""
    return "^" in [token.text for token in tokens[max(after - 3, 0) : after]]


def _in_font(font: str, tokens: list[Token], start: int, end: int) -> list[Token]:
    inside = list(_respelt(tokens))
    word = "".join(token.text for token in inside)
    if font in _BOLD and inside and is_letter(inside[0].text):
        inside[0] = Token(rf"\bm {inside[0].text}", start, end)
    elif font not in _BOLD and word.rstrip(".").isalnum() and not word.isdigit():
        spaced = inside[-1].end - inside[0].start > len(word) and font.startswith(r"\text")
        word = "tr" if word in ("Tr", "trace") else word.rstrip(".")
        name = f"{font}{{{word}}}" if font in _OTHER_FONTS else rf"\mathrm{{{word}}}"
        prose = spaced or word in _CONNECTIVES
        return [Token(PROSE if prose else f"\\{word}" if word in FUNCTIONS else name, start, end)]
    elif font.startswith((r"\text", r"\mbox")):
        return [Token(PROSE, start, end)] if inside else []
    if len(inside) == 1:
        return [Token(inside[0].text, start, end)]
    return [Token("{", start, end), *inside, Token("}", start, end)]
