"""Values and pure functions. Nothing here touches a file."""
