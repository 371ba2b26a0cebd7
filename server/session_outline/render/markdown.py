"""Markdown to tokens and HTML, with raw HTML and images off and only http(s) links: the first of three defences."""

import re
import time
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from .as_typed import LOSSY_RULES, restore_typed
from .plain import clean

MAX_CHARACTERS = 200_000
MAX_TOKENS = 15_000
MAX_NESTING = 18
MAX_SECONDS = 0.5

WEB = re.compile(r"https?://[^\s/]", re.IGNORECASE)
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+-]*:|//|\\\\")
_PATH = r"(?:[A-Za-z]:[\\/]|\.{0,2}/)?(?>(?:[\w.@+-]{1,80}+[\\/]){0,20})[\w.@+-]{0,80}\.[A-Za-z]\w{0,11}+"
_LINE = r"(?::\d{1,7}(?:[-:]\d{1,7})?|#L\d{1,7}(?:-L?\d{1,7})?)?"
_MENTION = re.compile(rf"(?<![\w./\\@+-])(?:(?P<web>https?://[^\s<>\"`]{{1,2000}}+)|{_PATH}{_LINE})")
_CODE_MENTION = re.compile(rf"[^\s<>|*?\"(){{}}=,;]{{0,300}}?(?:/[\w.-]+|\.[A-Za-z]\w*|file){_LINE}")


class OverBudgetError(Exception):
    """The text is to be shown plain. The message is the reason."""


def to_html(text: str, as_typed: bool) -> str:
    """A mention of a file becomes `<a data-path>`, for the caller to confirm or unwrap. `as_typed` is for prompts."""
    tokens = parse(text, as_typed)
    for block in tokens:
        if style := block.attrs.pop("style", None):  # A strict CSP blocks the style that aligns a table's column.
            block.attrs["class"] = "align-" + str(style).rpartition(":")[2]
        if block.children:
            block.children = list(_linked(block.children))
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def parse(text: str, as_typed: bool = False) -> list[Token]:
    if len(text) > MAX_CHARACTERS:
        raise OverBudgetError(f"it is longer than {MAX_CHARACTERS:,} characters")
    tokens = (_AS_TYPED if as_typed else _MARKDOWN).parse(text, {"deadline": time.thread_time() + MAX_SECONDS})
    children = [child for token in tokens for child in token.children or ()]
    if len(tokens) + len(children) > MAX_TOKENS:
        raise OverBudgetError("it has too much formatting")
    for child in children:
        child.content = clean(child.content)  # An entity can spell a control character.
    if as_typed:
        restore_typed(tokens, text)
    return tokens


def code_blocks(text: str, as_typed: bool = False) -> list[str]:
    return [
        token.content.removesuffix("\n") for token in parse(text, as_typed) if token.type in ("fence", "code_block")
    ]


def parse_leniently(text: str) -> list[Token]:
    """As other programs will read it: with raw HTML, images and any link."""
    return _LENIENT.parse(text, {"deadline": time.thread_time() + MAX_SECONDS})


def _linked(tokens: Sequence[Token]) -> Iterator[Token]:
    in_link = False
    for token in tokens:
        if token.type == "link_open":
            href = str(token.attrs.get("href", ""))
            # The tooltip is the address, and never a title that could disguise it.
            token.attrs = {"href": href, "title": href} if WEB.match(href) else {"data-path": clean(unquote(href))}
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == "softbreak":  # The agents' own screens keep single line breaks.
            yield Token("hardbreak", "br", 0)
        elif token.type == "text" and not in_link and ("." in token.content or "://" in token.content):
            yield from _mentions(token.content)
        elif token.type == "code_inline" and not in_link and _CODE_MENTION.fullmatch(token.content[:400]):
            yield from _anchored(token, token.content)
        else:
            yield token


def _mentions(text: str) -> Iterator[Token]:
    at = 0
    for match in _MENTION.finditer(text):
        target = match[0].rstrip(".,;:!?'*") if match["web"] else match[0]
        if target.endswith((")", "]")) and not any(bracket in target for bracket in "(["):
            target = target.rstrip(")].,")
        yield Token("text", "", 0, content=text[at : match.start()])
        yield from _anchored(Token("text", "", 0, content=target), target)
        at = match.start() + len(target)
    yield Token("text", "", 0, content=text[at:])


def _anchored(token: Token, target: str) -> Iterator[Token]:
    yield Token("link_open", "a", 1, attrs={"href" if WEB.match(target) else "data-path": target})
    yield token
    yield Token("link_close", "a", -1)


def _guard(state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that never matches. Size is no guide to cost, and past its nesting limit the parser drops text."""
    if state.level > MAX_NESTING:
        raise OverBudgetError("it is nested too deeply")
    if len(state.tokens) > MAX_TOKENS or time.thread_time() > state.env["deadline"]:
        raise OverBudgetError("it has too much formatting")
    return False


def _code(_renderer: object, tokens: Sequence[Token], index: int, *_: Any) -> str:
    language = re.match(r"[\w+#.-]{0,32}", tokens[index].info.strip())
    return (
        f'<pre data-language="{language[0] if language else ""}"><code>{escape(tokens[index].content)}</code></pre>\n'
    )


class _Markdown(MarkdownIt):
    def __init__(self, lenient: bool) -> None:
        options = {"html": lenient, "inline_definitions": lenient, "tasklists": True, "maxNesting": MAX_NESTING + 4}
        super().__init__("js-default", options)
        self._lenient = lenient
        if not lenient:
            self.disable("image")
        self.block.ruler.before("table", "guard", _guard)
        self.inline.ruler.before("text", "guard", _guard)
        self.add_render_rule("fence", _code)
        self.add_render_rule("code_block", _code)

    def validateLink(self, url: str) -> bool:
        return self._lenient or bool(WEB.match(url)) or not _SCHEME.match(url)


_MARKDOWN, _LENIENT = _Markdown(lenient=False), _Markdown(lenient=True)
_AS_TYPED = _Markdown(lenient=False).disable(LOSSY_RULES)
