"""Files, folders, processes and file events. Nothing here knows an agent."""
