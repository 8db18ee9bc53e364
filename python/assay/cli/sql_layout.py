"""Lays out SQL for people, by changing nothing but the white space between its tokens.

sqlglot finds the tokens. Its own printer is not used, since that also rewrites expressions: it
rounds a double as a decimal on PostgreSQL, and undoes the escape that guards `${` on Spark.
"""

from dataclasses import dataclass

_WIDTH = 120
_INDENT = "    "
_DEEPEST = 12
_CLAUSES = {"with", "select", "from", "where", "group", "having", "window", "qualify", "order"}
_CLAUSES |= {"limit", "union", "except", "intersect", "join", "left", "full", "cross", "inner"}
_OPENERS, _CLOSERS = {"(", "[", "case"}, {")", "]", "end"}


@dataclass(frozen=True)
class _Token:
    gap: str
    """The white space and comments before it."""
    text: str
    word: str
    depth: int


def laid_out(sql: str, dialect: str) -> str:
    """The same query, indented by its nesting, with long lines wrapped and comments kept."""
    import sqlglot

    try:
        spans = [(token.start, token.end + 1) for token in sqlglot.tokenize(sql, dialect)]
    except sqlglot.TokenError:
        return sql
    tokens, depth, position = [], 0, 0
    for start, end in spans:
        text = sql[start:end]
        word = "".join(text.lower().split()[:1])
        depth -= word in _CLOSERS
        tokens.append(_Token(sql[position:start], text, word, depth))
        depth += word in _OPENERS
        position = max(position, end)
    return ("".join(_lines(tokens)) + sql[position:]).strip()


def _lines(tokens: list[_Token]) -> list[str]:
    lines = []
    # For each open bracket: the indent of its line, and the clause that is under way inside it.
    opened: list[tuple[int, str]] = [(-1, "")]
    start = 0
    while start < len(tokens):
        first, (outer, clause) = tokens[start], opened[-1]
        continues = clause not in ("", "with") and first.word not in _CLAUSES
        level = outer if first.word in _CLOSERS else outer + 1 + continues
        indent = _INDENT * min(level, _DEEPEST)
        end = _line_end(tokens, start, _WIDTH - len(indent))
        rest = "".join(token.gap + token.text for token in tokens[start + 1 : end])
        lines.append(_line_break(first.gap, indent) + first.text + rest)
        for token in tokens[start:end]:
            if token.word in _OPENERS:
                opened.append((level, ""))
            elif token.word in _CLOSERS and opened[1:]:
                opened.pop()
            elif token.word in ("with", "select"):
                opened[-1] = (opened[-1][0], token.word)
        start = end
    return lines


def _line_end(tokens: list[_Token], start: int, room: int) -> int:
    """Where the next line starts: as the SQL has it, or at the outermost place that fits."""
    places = []
    used = len(tokens[start].text)
    for index in range(start + 1, len(tokens)):
        token, before = tokens[index], tokens[index - 1]
        if "\n" in token.gap:
            return index
        if token.gap or before.word in ("(", ","):
            starts_part = token.word in _CLAUSES or token.word in (
                "when",
                "then",
                "else",
                "and",
                "or",
            )
            is_natural = starts_part or before.word in ("(", ",")
            places.append((used < room / 4, not is_natural, token.depth, -index))
        used += len(token.gap) + len(token.text)
        if used > room and places:
            return -min(places)[-1]
    return len(tokens)


def _line_break(gap: str, indent: str) -> str:
    """A gap as the start of a line, with its comments and at most one blank line in a row."""
    if "/*" in gap:
        return gap
    beside, *below = map(str.strip, gap.split("\n"))
    kept = [line for i, line in enumerate(below[:-1]) if line or not i or below[i - 1]]
    lines = [beside and f" {beside}", *(line and indent + line for line in kept), indent]
    return "\n".join(lines)
