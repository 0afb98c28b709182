"""Generates the API reference in docs/reference, and checks the manual's links."""
