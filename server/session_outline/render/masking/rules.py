"""Which rule each cue calls for."""

from collections.abc import Callable, Iterator

from . import cues
from .addresses import email_addresses
from .assignments import named_values
from .calls import call_arguments
from .cues import Scan, Span
from .documents import kubernetes_secrets, private_keys, web_keys
from .keys import generated_keys
from .markup import shown_forms
from .nearby import passwords_nearby, passwords_signed_in_with
from .places import PLACES, cookies, placed_values

Rule = Callable[[Scan], Iterator[Span]]

_CUES: dict[Rule, set[str]] = {
    named_values: {*cues.NAMES, *cues.RARE_NAMES, *cues.FOREIGN_NAMES},
    placed_values: set(PLACES),
    passwords_nearby: {"pass", "cred", "login", "log in", "sign in"},
    passwords_signed_in_with: set(cues.SIGNING_IN),
    cookies: {"cookie"},
    call_arguments: {cues.CALL},
    generated_keys: {cues.LONG_WORD},
    web_keys: {cues.LONG_WORD},
    private_keys: {"key"},
    kubernetes_secrets: {"secret"},
}


def secret_spans(scan: Scan, emails: bool) -> list[Span]:
    """In the text as it is written, and as Markdown would show it. They may overlap."""
    spans = _as_written(scan, emails)
    if cues.MARKUP in scan.cues:
        for shown in shown_forms(scan.text):
            spans += map(shown.source_span, _as_written(Scan(shown.text), emails))
    return spans


def _as_written(scan: Scan, emails: bool) -> list[Span]:
    spans = list(email_addresses(scan)) if emails else []
    for rule, its_cues in _CUES.items():
        if not its_cues.isdisjoint(scan.cues):
            spans += rule(scan)
    return spans
