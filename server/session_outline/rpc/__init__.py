"""The sidecar: a language server on stdio, with methods of our own."""
