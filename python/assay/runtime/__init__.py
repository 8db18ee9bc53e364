"""Renders macros and runs them on DuckDB."""
