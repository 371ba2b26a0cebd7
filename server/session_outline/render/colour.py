"""Code as spans with a few class names, which style sheets give the theme's colours."""

import time
from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Token, _TokenType

MAX_CODE = 50_000
MAX_LINE = 1000
"""A lexer cannot be stopped inside a pattern, and some patterns are slow on long lines."""
_MAX_SECONDS = 0.2
_CLASSES = {
    Token.Comment: "comment",
    Token.Comment.Preproc: "keyword",
    Token.Keyword: "keyword",
    Token.Keyword.Type: "type",
    Token.Operator.Word: "keyword",
    Token.Literal.String: "string",
    Token.Literal.Number: "number",
    Token.Name.Builtin: "type",
    Token.Name.Class: "type",
    Token.Name.Function: "function",
    Token.Name.Decorator: "function",
    Token.Name.Tag: "keyword",
    Token.Name.Attribute: "name",
    Token.Name.Variable: "name",
    Token.Generic.Inserted: "added",
    Token.Generic.Deleted: "removed",
    Token.Generic.Heading: "keyword",
    Token.Generic.Subheading: "keyword",
}


def colour(code: str, language: str) -> str:
    """Escaped HTML with exactly the text of `code`."""
    lexer = lexer_for(language) if len(code) <= MAX_CODE and max(map(len, code.split("\n"))) <= MAX_LINE else None
    if lexer is None:
        return escape(code, quote=False)
    deadline = time.thread_time() + _MAX_SECONDS
    parts, texts = [], []
    for name, run in groupby(lexer.get_tokens_unprocessed(code), lambda token: _class(token[1])):
        texts.append(text := "".join(token[2] for token in run))
        parts.append(f'<span class="code-{name}">{escape(text, False)}</span>' if name else escape(text, False))
        if time.thread_time() > deadline:
            break
    return "".join(parts) if "".join(texts) == code else escape(code, quote=False)


def lexer_for(language: str) -> Lexer | None:
    # Only names that Pygments has itself: for any other it would look for plug-ins.
    return _lexer(language.lower()) if language.lower() in _names() else None


@cache
def _lexer(name: str) -> Lexer:
    return get_lexer_by_name(name)


@cache
def _names() -> frozenset[str]:
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _class(kind: _TokenType) -> str:
    return _CLASSES.get(kind) or (_class(kind.parent) if kind.parent else "")
