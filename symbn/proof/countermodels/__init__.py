"""Families of small tables in which counterexamples are sought."""

from typing import TypeAlias

Worlds: TypeAlias = dict[tuple[int, ...], int]
"""A whole-number weight for each world that has any. States are counted from 0."""
