"""Hardened HTML for a text: rendered, sanitised, coloured, with its files linked and its matches marked.

The steps after the allow-list add only fixed tags around text that they escape themselves.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape

from .colour import colour
from .markdown import OverBudgetError, to_html
from .sanitise import sanitise

MAX_PLAIN = 2_000_000

_CODE = re.compile(r'(<pre data-language="([^"]*)"><code>)([^<]*)')
_MENTION = re.compile(r"""<a data-path=(?:"([^"]*)"|'([^']*)')>(.*?)</a>""", re.DOTALL)


def render(text: str, as_typed: bool, is_file: Callable[[str], bool] | None) -> str:
    """`text` is `clean`, and masked if it is to be."""
    try:
        html = _hardened(text, as_typed)
    except OverBudgetError as reason:
        cut = f" Only the first {MAX_PLAIN:,} are shown; Copy gives all." if len(text) > MAX_PLAIN else ""
        note = f'<p class="note">Shown as plain text, because {reason}.{cut}</p>'
        return f'{note}<div class="plain">{escape(text[:MAX_PLAIN], quote=False)}</div>'

    def confirm(match: re.Match[str]) -> str:
        path = unescape(match[1] or match[2] or "")
        known = path and is_file and is_file(path)
        return f'<a role="link" tabindex="0" data-path="{escape(path)}">{match[3]}</a>' if known else match[3]

    return _MENTION.sub(confirm, html)


@lru_cache(maxsize=128)
def _hardened(text: str, as_typed: bool) -> str:
    html = sanitise(to_html(text, as_typed))
    return _CODE.sub(lambda match: match[1] + colour(unescape(match[3]), match[2]), html)
