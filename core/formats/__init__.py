"""Sections and measurements as text files."""
