"""Which function answers each request."""

from collections.abc import Awaitable, Callable
from typing import Any

from . import blame_requests, found_prompts, review_requests, searching, session_requests, turn_requests, usage_requests
from .service import Service

HANDLERS: dict[str, Callable[[Service, Any], Awaitable[object]]] = {
    "ping": Service.ping,
    "openView": Service.open_view,
    "closeView": Service.close_view,
    "pin": Service.pin,
    "show": Service.show,
    "reading": Service.reading,
    "openBoard": Service.open_board,
    "closeBoard": Service.close_board,
    "terminals": Service.set_terminals,
    "sessions": session_requests.sessions,
    "preview": session_requests.preview,
    "locate": session_requests.locate,
    "route": session_requests.route,
    "diagnose": session_requests.diagnose,
    "exportName": session_requests.export_name,
    "export": session_requests.export,
    "brief": session_requests.brief,
    "usage": usage_requests.usage,
    "search": searching.search,
    "agents": searching.agents,
    "input": found_prompts.input_text,
    "foundPrompt": found_prompts.found_prompt,
    "filter": turn_requests.filter_turns,
    "marks": turn_requests.marks,
    "details": turn_requests.details,
    "turn": turn_requests.turn,
    "steps": turn_requests.steps,
    "call": turn_requests.call,
    "images": turn_requests.images,
    "text": turn_requests.text,
    "summary": turn_requests.summary,
    "summaryText": turn_requests.summary_text,
    "diff": review_requests.diff,
    "file": review_requests.file,
    "review": review_requests.review,
    "blame": blame_requests.blame,
    "mention": turn_requests.mention,
}
