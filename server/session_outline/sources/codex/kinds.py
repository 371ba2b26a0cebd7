"""The kinds of record, under the names that `kind_and_body` gives them, and how a line's head tells its kind."""

import re

from ...model.session import USED, ignored

STEP_EVENTS = frozenset(
    {
        *("CommandExecution", "FileChange", "McpToolCall", "DynamicToolCall", "Extension", "WebSearch"),
        *("ImageView", "ImageGeneration", "FunctionCallOutput"),
    }
)
CALLS = frozenset({"model:function_call", "model:custom_tool_call", "model:local_shell_call"})
HOSTED_CALLS = frozenset({"model:web_search_call", "model:tool_search_call", "model:image_generation_call"})
OUTPUTS = frozenset({"model:function_call_output", "model:custom_tool_call_output", "model:tool_search_output"})
AGENT_MESSAGES = frozenset({"model:agent_message", "inter_agent_communication"})
"""What another agent sent."""

BOOKKEEPING, TWIN = ignored("bookkeeping"), ignored("the model's copy of a message")
_BOOKKEEPING_KINDS = (
    *("world_state", "thread_settings_applied", "thread_goal_updated", "dynamic_tools_updated", "id_allocation"),
    *("retained_context", "security_risk_score", "guardian_assessment", "undo_completed", "realtime_item"),
    *("context_compacted", "context_compaction", "ContextCompaction", "exited_review_mode", "ExitedReviewMode"),
    *("inter_agent_communication_metadata", "CollabAgentToolCall", "collab_waiting_end", "collab_close_end"),
    *("collab_agent_interaction_end", "collab_resume_end", "web_search_end", "mcp_tool_call_end"),
    *("image_generation_end", "view_image_tool_call", "dynamic_tool_call_request", "dynamic_tool_call_response"),
)
PASSIVE = {
    **dict.fromkeys(_BOOKKEEPING_KINDS, BOOKKEEPING),
    **dict.fromkeys([f"model:{kind}" for kind in _BOOKKEEPING_KINDS], BOOKKEEPING),
    **dict.fromkeys(["model:additional_tools", "model:state", "model:ghost_snapshot"], BOOKKEEPING),
    **dict.fromkeys(["model:reasoning", "model:compaction"], TWIN),
    **dict.fromkeys(["turn_context", "token_usage_record", "token_count"], USED),
}
"""Kinds that add nothing to the outline, with their entries for the ledger."""

RECORD_START = b'{"timestamp":"'
"""Inside a string its quotes would be escaped. So where it recurs in a line, a second record may begin."""

# The start of a line as Codex writes it, as far as its kind. A line that does not match is parsed whole.
HEAD = re.compile(
    rb'\{"timestamp":"[^"]*+",(?:"ordinal":\d++,)?"type":"(?:response_item","payload":\{"type":"(?P<item>\w++)"'
    rb'(?:,(?:"(?:call_)?id":"[^"]*+",){0,2}"(?:role|name)":"(?P<name>\w++)")?'
    rb'|(?:event_msg","payload":\{"type":"'
    rb'(?:item_completed","thread_id":"[^"]*+","turn_id":"(?P<task>[^"\\]*+)","item":\{"type":")?)?(?P<event>\w++)")'
)
"""`name` is a message's role or a call's tool."""
PROMPT_EVENTS = (b"user_message", b"UserMessage")
UNDECIDED_EVENTS = (b"event_msg", b"item_completed", b"response_item")
"""What `event` holds where a head is cut short, or is in another order than usual."""
