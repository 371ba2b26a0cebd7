"""The markup that Codex's desktop app draws as cards and buttons, as plain markdown."""

import re

from ...model.lazy import lazy_pattern
from .prompts import element

_VALUE = r'"(?>(?:[^"\\]++|\\.)*)"|[^\s"{}]++'
_ATTRIBUTE = lazy_pattern(rf"([\w-]++)=({_VALUE})", re.DOTALL)
_ATTRIBUTES = rf"\{{(?>(?:[\s,]*+[\w-]++=(?:{_VALUE}))*)\s*+\}}"
_MARKUP = lazy_pattern(
    r"(?P<code>^[ \t]*+(?P<fence>`{3,}+|~{3,}+).*?(?:^[ \t]*+(?P=fence)|\Z)|`[^`\n]*+`)"
    r"|<(?P<tag>heartbeat|proposed_plan|oai-mem-citation)>(?P<inside>.*?)(?:(?P<closing></(?P=tag)>)|\Z)"
    rf"|^:::writing(?:{_ATTRIBUTES})?[ \t]*+\n(?P<draft>.*?)(?:^:::[ \t]*+$|\Z)"
    rf"|(?<![^\s}}])::(?P<block>[a-z]++-[a-z-]++|archive)(?P<attributes>{_ATTRIBUTES})"
    rf"|:codex-[a-z-]++(?:\[(?P<label>[^\[\]\n]*+)\])?(?P<inline>{_ATTRIBUTES})",
    re.DOTALL | re.MULTILINE,
)
_SIGN = lazy_pattern(r"<(?:heartbeat|proposed_plan|oai-mem-citation)>")
_ESCAPE = lazy_pattern(r'\\(["\\])')


def as_markdown(answer: str) -> str:
    """Markup inside code is an example, and stays."""
    has_directive = "::" in answer or ":codex-" in answer
    if not has_directive and not ("<" in answer and _SIGN.search(answer)):
        return answer
    text = _MARKUP.sub(_replacement, answer)
    return answer if text == answer else text.strip("\n").rstrip()


def _replacement(match: re.Match[str]) -> str:
    if match["block"]:
        return _card(_attributes(match["attributes"]))
    if match["inline"]:
        return match["label"] or _location(_attributes(match["inline"]))
    if match["draft"] is not None:
        return match["draft"].rstrip("\n")
    if not match["closing"]:
        return match[0]
    inside = match["inside"]
    if match["tag"] == "proposed_plan":
        return inside.strip()
    if match["tag"] == "oai-mem-citation":
        return ""
    is_report = "<message>" in inside or "<decision>" in inside
    return element(inside, "message") if is_report else match[0]


def _attributes(text: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(text)
    return {name: _ESCAPE.sub(r"\1", value[1:-1]) if value.startswith('"') else value for name, value in found}


def _card(attributes: dict[str, str]) -> str:
    """Empty for a directive that only tells the app to act, such as `::git-stage`."""
    title = attributes.get("title", "")
    body = attributes.get("body") or attributes.get("summary") or ""
    if not title and not body:
        return attributes.get("url", "")
    heading = " ".join(filter(None, (title and f"**{title}**", _location(attributes))))
    return "\n\n".join(filter(None, (heading, body))) + "\n"


def _location(attributes: dict[str, str]) -> str:
    place = attributes.get("file") or attributes.get("path")
    if not place:
        return ""
    start, end = attributes.get("start"), attributes.get("end")
    if start:
        place += f":{start}"
    if start and end and end != start:
        place += f"-{end}"
    return f"`{place}`"
