"""Responses with the tokens that a test chooses, in each form that Claude Code writes."""

SONNET = "claude-sonnet-4-5-20250929"
"""Dollars for a million tokens: 3 in, 15 out, 0.30 read from the cache, 3.75 written to it, or 6 for an hour."""
FORMS = ("oldest", "middle", "newest")


def respond(transcript, fresh=0, read=0, written=0, output=0, *, hour=0, searches=0, speed="standard", **more):
    form, content = more.pop("form", "newest"), more.pop("content", [{"type": "text", "text": "Done."}])
    usage = {"input_tokens": fresh, "cache_creation_input_tokens": written, "cache_read_input_tokens": read}
    kept = {"ephemeral_5m_input_tokens": written - hour, "ephemeral_1h_input_tokens": hour}
    if form == "middle":
        usage["cache_creation"] = kept
    usage["output_tokens"] = output
    if form == "newest":
        usage["server_tool_use"] = {"web_search_requests": searches, "web_fetch_requests": 0}
    usage["service_tier"] = "standard"
    if form == "newest":
        usage |= {"cache_creation": dict(sorted(kept.items())), "iterations": [{"output_tokens": 1}], "speed": speed}
    model = {"model": more.pop("model", SONNET)}
    message = {"id": more.pop("id", f"msg_{transcript.id[:8]}_{len(transcript.records)}")}
    message |= {"type": "message", "role": "assistant"}
    message = message | model if form == "oldest" else model | message
    message |= {"content": content, "stop_reason": more.pop("stop", "end_turn"), "stop_sequence": None, "usage": usage}
    return transcript.node({"message": message, "requestId": "req_1", "type": "assistant"}, **more)
