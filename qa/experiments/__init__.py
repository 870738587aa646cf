"""The data sets, generated questions, the papers' tables, and the recipes of the shipped weights."""
