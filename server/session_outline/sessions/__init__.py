"""Finding, opening and searching sessions, for all three interfaces. Nothing here is asynchronous."""
