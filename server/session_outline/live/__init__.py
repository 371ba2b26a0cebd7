"""Watching the stores, and choosing the current session, for the sidecar."""
