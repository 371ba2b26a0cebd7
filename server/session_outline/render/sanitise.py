"""An allow-list over rendered HTML: the second defence. This is the only use of bleach, which gets no more fixes."""

import re

import bleach

_TAGS = frozenset(
    "a blockquote br code em h1 h2 h3 h4 h5 h6 hr input li ol p pre s strong table tbody td th thead tr ul".split()  # noqa: SIM905
)
_ANY = r"(?s).*"
_CLASS = r"align-(?:left|center|right)|bullet-(?:minus|plus)|contains-task-list|task-list-item(?:-checkbox)?"
_ATTRIBUTES = {
    ("a", "href"): r"(?is)https?://.*",
    ("a", "title"): _ANY,
    ("a", "data-path"): _ANY,
    ("input", "type"): "checkbox",
    ("input", "checked"): "",
    ("input", "disabled"): "",
    ("ol", "start"): r"\d+",
    ("li", "value"): r"\d+",
    ("pre", "data-language"): r"[\w+#.-]*",
    **{(tag, "class"): _CLASS for tag in ("td", "th", "ul", "ol", "li", "input")},
}


def sanitise(html: str) -> str:
    return bleach.clean(html, tags=_TAGS, attributes=_allowed, protocols=("http", "https"))


def _allowed(tag: str, name: str, value: str) -> bool:
    pattern = _ATTRIBUTES.get((tag, name))
    return pattern is not None and re.fullmatch(pattern, value) is not None
