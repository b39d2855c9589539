"""One spelling for each thing: spacing, sizes and colours go, and a word becomes one token."""

import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from dpmath.proof.readers.tex.chains import CLOSERS, RELATIONS
from dpmath.proof.readers.tex.idioms import with_idioms_respelt
from dpmath.proof.readers.tex.macros import MOST_TOKENS, Macro, Parameter, expanded
from dpmath.proof.readers.tex.tokens import GREEK, PROSE, Token, Unreadable, argument, is_letter, lex

FUNCTIONS = {"exp", "log", "ln", "det", "tr", "erf", "erfc", "arctan", "arcsin", "arccos", "sign"}
WAVES = {"sin", "cos", "tan", "cot", "sec", "csc"}
FUNCTIONS |= {*WAVES, "sinh", "cosh", "tanh"}
OPTIMA = {"argmax", "argmin", "max", "min", "sup", "inf"}
EVALUATED, BLOCK, CASES = r"\evaluated", r"\begin{matrix}", r"\begin{cases}"
_SYNONYMS = {
    "": r"\, \; \: \! \> ~ \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \strut "
    r"\relax $ \hline \thinspace \enspace \small \large \Large \normalsize \enskip \space \medspace "
    r"\thickspace \negthinspace \negmedspace \negthickspace \nobreakspace \LARGE \huge \scriptsize",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac",
    r"\binom": r"\dbinom \tbinom",
    r"\cdot": r"\times \cdotp",
    r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \dotsi \dotso \vdots \ddots",
    r"\leq": r"\le \leqslant \leqq",
    r"\geq": r"\ge \geqslant \geqq",
    r"\neq": r"\ne",
    r"\approx": r"\simeq \cong \fallingdotseq \risingdotseq",
    r"\to": r"\rightarrow \leftarrow \gets \mapsto \rarr",
    r"\propto": r"\varpropto",
    r"\infty": r"\infin",
    r"\nabla": r"\triangledown \bigtriangledown",
    "/": r"\div",
    "(": r"\lparen",
    ")": r"\rparen",
    r"\subset": r"\subseteq \supset \supseteq",
    "<": r"\lt \ll",
    ">": r"\gt \gg",
    "|": r"\vert",
    r"\|": r"\Vert \lVert \rVert \parallel",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "\\\\": r"\newline \cr",
    r"\quad": r"\qquad",
    r"\bar": r"\overline \Bar \widebar",
    r"\hat": r"\widehat \Hat",
    r"\tilde": r"\widetilde \Tilde",
    r"\top": r"\intercal",
    r"\neg": r"\lnot",
    r"\land": r"\wedge",
    r"\lor": r"\vee",
    "*": r"\ast \star",
    "'": r"\prime",
    ":=": r"\coloneqq \triangleq \equiv \doteq",
    r"\mathrm{Pr}": r"\Pr",
    r"\tr": r"\Tr \trace \Trace",
    r"\sign": r"\sgn",
    r"\ln": r"\Ln",
    r"\Rightarrow": r"\Leftrightarrow \implies \iff \Longrightarrow \Longleftrightarrow \therefore "
    r"\longrightarrow \Leftarrow \leftrightarrow \Longleftarrow \Downarrow \Uparrow \Updownarrow",
    "B": r"\Beta",
}
_SPELT = {other: one for one, others in _SYNONYMS.items() for other in others.split()} | {r"\ ": ""}
# Slanted capitals and upright small letters.
_SPELT |= {f"\\{'var' if letter[1].isupper() else 'up'}{letter[1:]}": letter for letter in GREEK}
_REWRITTEN = {
    r"\label \tag \color \phantom \hphantom \vphantom \hspace \vspace": Macro(1, []),
    r"\boxed \cancel \bcancel \xcancel \mathop \mathit \mathnormal \smash": Macro(1, lex("{#1}")),
    r"\textcolor \colorbox": Macro(2, lex("{#2}")),
    r"\xrightarrow": Macro(2, lex(r"\to"), (Parameter("[", ("]",)),)),
    r"\xlongequal": Macro(2, lex("="), (Parameter("[", ("]",)),)),
    r"\iint": Macro(0, lex(r"\int\int")),
    r"\iiint": Macro(0, lex(r"\int\int\int")),
    r"\begin{array}": Macro(1, lex(BLOCK)),
    r"\begin{pmatrix} \begin{bmatrix} \begin{smallmatrix}": Macro(0, lex(BLOCK)),
    r"\end{array} \end{pmatrix} \end{bmatrix} \end{smallmatrix}": Macro(0, lex(r"\end{matrix}")),
    r"\begin{vmatrix}": Macro(0, lex(rf"\lvert{BLOCK}")),
    r"\end{vmatrix}": Macro(0, lex(r"\end{matrix}\rvert")),
    r"\begin{dcases}": Macro(0, lex(CASES)),
}
_REWRITES = {name: macro for names, macro in _REWRITTEN.items() for name in names.split()}
_SIZES = {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
_SIZES |= {r"\left", r"\right", r"\middle"}
_BARS = {r"\left": r"\lvert", r"\right": r"\rvert", r"\middle": r"\mid"}
_BOLD = {r"\bm", r"\mathbf", r"\boldsymbol", r"\pmb", r"\vec", r"\textbf", r"\bold", r"\overrightarrow"}
_UPRIGHT = {r"\mathrm", r"\operatorname", r"\mathsf", r"\text", r"\textrm", r"\textit", r"\mbox", r"\mathtt"}
_UPRIGHT |= {r"\textsf", r"\texttt", r"\textnormal", r"\textup"}
_OTHER_FONTS = {r"\mathcal", r"\mathbb", r"\mathscr", r"\mathfrak", r"\mathds", r"\mathbbm"}
_FONTS = _BOLD | _UPRIGHT | _OTHER_FONTS
_OLD_FONTS = {r"\rm": r"\mathrm", r"\bf": r"\bm", r"\cal": r"\mathcal", r"\sf": r"\mathrm"}
_CONNECTIVES = {"if", "and", "or", "where", "for", "with", "when", "otherwise", "since", "then", "so", "as"}
_CONNECTIVES |= {"because", "hence", "thus", "therefore", "by", "from", "using", "but", "while", "given"}
# Names that people type without a backslash. One of two letters must be a whole word.
_TYPED = {">=": r"\geq", "<=": r"\leq", "!=": r"\neq", "==": "=", "=>": r"\Rightarrow"}
_HIRAGANA = re.compile("[\N{HIRAGANA LETTER SMALL A}-\N{HIRAGANA LETTER SMALL KE}]")
_BARE = re.compile(
    r"argmax|argmin|const|exp|logit|log|sin|cos|det|"
    r"[Pp]osterior|[Pp]rior|[Ll]ikelihood|Inv(?:erse)?(?=-)|ln(?=[A-Za-z ])|"
    r"(?:(?:Inv|Neg|Log)?(?![A-Z](?:exp|log|sin|cos|det|diag|var|cov))[A-Z][a-z]{3,}(?=[(\[])|"
    r"Var|Cov|diag|Beta|Gamma|Gam|Binom|Bin|Bern|Dir|Pois|Normal|etr|[Ll]n|[Tt]r|var|cov|KL|Pr|sgn|IG|Ga|Exp|SD|sd)"
    r"(?=[(\[_])"
)


def tokens_of(source: str, offset: int, macros: Mapping[str, Macro]) -> list[Token]:
    """The tokens of one formula, with macros expanded and one spelling for each thing."""
    if len(tokens := lex(source, offset)) > MOST_TOKENS:
        raise Unreadable(f"it has more than {MOST_TOKENS:,} tokens", offset)
    try:
        respelt = _with_plain_bars(list(_respelt(_half_paired(expanded(tokens, {**macros, **_REWRITES})))))
        return _with_signs_joined(with_idioms_respelt(_with_words_joined(respelt)))
    except RecursionError:
        raise Unreadable("it is nested too deeply", offset) from None


def _with_plain_bars(tokens: list[Token]) -> list[Token]:
    r"""Some write ``\lvert`` for "given", and then nothing closes it."""
    used = {r"\lvert", r"\rvert"}.intersection(token.text for token in tokens)
    return [each._replace(text="|") if {each.text} == used else each for each in tokens]


def _half_paired(tokens: list[Token]) -> list[Token]:
    r"""What a bracket means whose partner is ``\left.`` or ``\right.``: cases, "given" or "evaluated at"."""
    tokens, opened = list(tokens), list[int]()
    texts = [_SPELT.get(token.text, token.text) for token in tokens] + [""] * 3

    def respell(at: int, size: str, bracket: str) -> None:
        tokens[at : at + 2] = [
            Token(new, *old[1:]) for new, old in zip((size, bracket), tokens[at : at + 2], strict=True)
        ]

    for at in (at for at, text in enumerate(texts) if text in (r"\left", r"\right") and texts[at + 1]):
        if texts[at] == r"\left":
            opened.append(at)
        elif opened:
            pair = texts[(start := opened.pop()) + 1] + texts[at + 1]
            if pair == ".|" and texts[at + 2] in ("_", "^"):
                respell(at, r"\big", EVALUATED)
            elif pair in (".|", "|.") and (opened or texts[at + 2] == ")" or texts[start - 1] == "("):
                respell(at if pair == ".|" else start, r"\middle", "|")
            elif pair == r".\}":
                respell(at, r"\big", ".")
            elif pair == r"\{." and texts[start + 2].startswith(r"\begin"):
                respell(start, r"\big", ".")
                tokens[start + 2] = Token(CASES, *tokens[start + 2][1:])
    return tokens


def _respelt(tokens: list[Token]) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        (text, start, end), at = tokens[at], at + 1
        following = tokens[at].text if at < len(tokens) else ""
        if text in _SIZES and following == "{":  # as in \big{(}
            inside, at = argument(tokens, at)
            yield from _respelt(inside)
        elif text in _SIZES and following:
            bracket, at = _SPELT.get(following, following), at + 1
            if bracket != ".":
                yield Token(_BARS.get(text, "|") if bracket == "|" else bracket, start, tokens[at - 1].end)
        elif text in (r"\underbrace", r"\overbrace") or (
            text == r"\underline" and not _is_raised(tokens, at)
        ):
            inside, at = argument(tokens, at)
            if at < len(tokens) and tokens[at].text in ("_", "^"):
                label, at = argument(tokens, at + 1)
                at = argument(tokens, at)[1] if len(label) == 1 and label[0].text in _FONTS else at
            yield from [Token("{", start, end), *_respelt(inside), Token("}", start, tokens[at - 1].end)]
        elif text in (r"\overset", r"\stackrel"):
            label, at = argument(tokens, at)
            main, at = argument(tokens, at)
            words = "".join(each.text for each in label if len(each.text) == 1 and each.text not in "{}.")
            is_loose = [each.text for each in main] == ["="] and re.fullmatch(r"\+|\+?(c|C|const)", words)
            yield from [main[0]._replace(text=r"\propto")] if is_loose else _respelt(main)
        elif text in (r"\underset", r"\substack"):
            below, at = argument(tokens, at)
            below = [Token(";", *each[1:]) if each.text == "\\\\" else each for each in _respelt(below)]
            if text == r"\underset":
                main, at = argument(tokens, at)
                yield from (main := _with_words_joined(list(_respelt(main))))
                is_operator = len(main) == 1 and main[0].text[1:] in {*OPTIMA, "lim", "sum", "prod"}
                below = [Token("_", start, end), Token("{", start, end), *below, Token("}", start, end)]
                below *= is_operator
            yield from below
        elif text == "{" and following in _OLD_FONTS:
            inside, at = argument(tokens, at - 1)
            yield from _in_font(_OLD_FONTS[following], inside[1:], start, tokens[at - 1].end)
        elif text in _FONTS or text in _OLD_FONTS:
            inside, at = argument(tokens, at + (following == "*"))
            yield from _in_font(_OLD_FONTS.get(text, text), inside, start, tokens[at - 1].end)
        elif text == "\\\\" and following == "[" and tokens[at].start == end:  # extra space between rows
            _, at = argument(tokens, at, "[]")
            yield Token(text, start, end)
        elif (text, following) == ("{", "}") and _only_spaces(tokens, at - 1):
            at += 1
        elif _HIRAGANA.fullmatch(text):  # Japanese words need no \text
            yield Token(PROSE, start, end)
        elif spelt := _SPELT.get(text, text):
            yield Token(spelt, start, end)


def _only_spaces(tokens: list[Token], at: int) -> bool:
    """Whether the {} at this place is neither an argument nor the base of a script before a symbol."""
    before, after = (tokens[each].text if 0 <= each < len(tokens) else "" for each in (at - 1, at + 2))
    is_an_argument = before in ("^", "_", "}", r"\frac")
    return before in CLOSERS - {"}"} or not (is_an_argument or after in ("^", "_"))


def _is_raised(tokens: list[Token], after: int) -> bool:
    """An underlined exponent is a falling power, and no decoration."""
    return "^" in [token.text for token in tokens[max(after - 3, 0) : after]]


def _word(word: str) -> str:
    command = _SPELT.get(f"\\{word}", "") if word in ("Tr", "trace", "Trace", "sgn", "Ln") else f"\\{word}"
    return command if command[1:] in {*FUNCTIONS, *OPTIMA, "arg", "lim"} else rf"\mathrm{{{word}}}"


def _in_font(font: str, tokens: list[Token], start: int, end: int) -> list[Token]:
    inside = list(_respelt(tokens))
    word = "".join(token.text[1:] if token.text[1:] in {*OPTIMA, "arg"} else token.text for token in inside)
    length, word = len(word), word.replace(r"\chi^2", "ChiSquared")
    word = word.replace("-", "") if re.fullmatch(r"(?:[A-Za-z]{2,}-)+[A-Za-z]*", word) else word
    if font in _BOLD and len(word) > 2 and word.isalpha() and word.isascii():
        return [Token(_word(word), start, end)]
    if font in _BOLD and inside and is_letter(inside[0].text):
        inside = [Token(rf"\bm {inside[0].text}", start, end), *_emboldened(inside[1:])]
    elif font not in _BOLD and word.rstrip(".").isalnum() and not word.isdigit():
        spaced = inside[-1].end - inside[0].start > length and font.startswith(r"\text")
        word = word.rstrip(".")
        name = f"{font}{{{word}}}" if font in _OTHER_FONTS else _word(word)
        is_prose = (spaced and word not in OPTIMA) or word in _CONNECTIVES
        return [Token(f"\\l{word}" if word in ("and", "or") else PROSE if is_prose else name, start, end)]
    elif font.startswith((r"\text", r"\mbox")) and not word.isdigit():
        return [Token(PROSE, start, end)] if inside else []
    if len(inside) == 1:
        return [Token(inside[0].text, start, end)]
    return [Token("{", start, end), *inside, Token("}", start, end)]


def _emboldened(tokens: list[Token]) -> Iterator[Token]:
    """Each letter that is in no script."""
    at = 0
    while at < len(tokens):
        first, end = tokens[at], argument(tokens, at + 1)[1] if tokens[at].text in ("_", "^") else at + 1
        is_plain = first.text in GREEK or (len(first.text) == 1 and first.text.isalpha())
        yield from [first._replace(text=rf"\bm {first.text}")] if is_plain else tokens[at:end]
        at = end


def _with_words_joined(tokens: list[Token]) -> list[Token]:
    """``exp`` typed as three letters, and ``arg max`` as two words, each as one token."""
    # One character a token, so that a place in the text is a place among the tokens.
    marks = [
        token.text[-1] if len(token.text) == 1 else "(" * (token.text == r"\{") or " " for token in tokens
    ]
    joined, at = list[Token](), 0
    words = {
        found.start(): found[0]
        for found in _BARE.finditer("".join(marks))
        if len(found[0]) > 2 or not _follows_a_letter(tokens, found.start())
    }
    while at < len(tokens):
        letters = tokens[at : at + len(words.get(at, " "))]
        if at in words and (
            letters[-1].end - letters[0].start == len(letters) or letters[0][1:] == letters[-1][1:]
        ):
            token, at = Token(_word(words[at]), letters[0].start, letters[-1].end), at + len(letters)
        else:
            token, at = tokens[at], at + 1
        if joined and joined[-1].text == r"\arg" and token.text in (r"\max", r"\min"):
            token = Token(rf"\arg{token.text[1:]}", joined.pop().start, token.end)
        is_operator = len(joined) > 1 and joined[-1].text[1:] in {*OPTIMA, *FUNCTIONS, "arg"}
        is_operator |= len(joined) > 1 and joined[-1].text in RELATIONS
        if token.text == "}" and is_operator and joined[-2].text == "{" and not _is_script(joined[:-2]):
            token = joined.pop()
            joined.pop()
        joined.append(token)
    return joined


def _with_signs_joined(tokens: list[Token]) -> list[Token]:
    """Signs typed as in a program. Apart from x != 0, a ! that touches its n is a factorial."""
    joined = list[Token]()
    for token, following in zip_longest(tokens, tokens[1:]):
        sign = _TYPED.get(joined[-1].text + token.text) if joined and joined[-1].end == token.start else None
        if sign == r"\neq" and joined[1:] and joined[-2].end == joined[-1].start:
            sign = sign if following and following.text == "0" else None
        joined.append(Token(sign, joined.pop().start, token.end) if sign else token)
    return joined


def _follows_a_letter(tokens: list[Token], at: int) -> bool:
    return at > 0 and tokens[at - 1].text.isalpha() and tokens[at - 1].end == tokens[at].start


def _is_script(before: list[Token]) -> bool:
    return bool(before) and before[-1].text in ("_", "^")
