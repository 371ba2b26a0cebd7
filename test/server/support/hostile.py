"""Markdown that tries to act, and the check that HTML cannot."""

from html.parser import HTMLParser

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "![a](https://example.com/a.png)",
    "[a](javascript:alert(1)) [b](command:workbench.action.quit) [c](vscode://x) [d](data:text/html,x)",
    "[a](JaVaScRiPt&colon;alert(1)) <file:///etc/passwd> [b](//example.com) <a@example.com>",
    '[a](https://example.com "x\\" onclick=\\"y") [b](a"onclick="x.py) [c](<a\'>b.py>)',
    '```"><script>alert(1)</script>\n</code></pre><script>\n```',
    "| a |\n|:-:|\n| <iframe> |",
    "[a]: javascript:alert(1)\n\n[a]",
    '&#x202e;&#13;`a"><b>.py`',
]


TAGS = {*"a blockquote br code div em h1 h2 h3 h4 h5 h6 hr input li mark ol p pre s span strong".split()}  # noqa: SIM905
TAGS |= {"table", "tbody", "td", "th", "thead", "tr", "ul"}
ATTRIBUTES = {
    "href",
    "title",
    "class",
    "data-path",
    "data-language",
    "role",
    "tabindex",
    "type",
    "checked",
    "disabled",
    "start",
}


class Inert(HTMLParser):
    def handle_starttag(self, tag, attrs):
        assert tag in TAGS
        assert {name for name, _ in attrs} <= ATTRIBUTES
        assert dict(attrs).get("href", "http://").lower().startswith(("http://", "https://"))


def assert_inert(markup):
    Inert().feed(markup)
    assert "\u202e" not in markup
