"""What the agents' formats have in common."""
