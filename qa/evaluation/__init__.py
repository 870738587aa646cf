"""Measures a model on pairs of questions and answers."""
