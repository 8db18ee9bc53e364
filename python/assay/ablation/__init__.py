"""Finds out what removing the rows that fail a check does to a model."""
