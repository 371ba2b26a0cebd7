"""Builds `bundled/`, which is what a VSIX holds besides our own code: an interpreter and the locked libraries."""
