"""The features of the default recipe."""

from m6aflow.features.family import Family

FAMILIES: list[Family] = []
