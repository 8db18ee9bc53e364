"""Reads data, records and YAML, and writes outputs."""
