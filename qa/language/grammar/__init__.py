"""How the meanings of neighbouring phrases combine, in every domain.

Rules go by the types of their parts. Of the words they know only the function words that stand between those parts.
"""

from qa.language.grammar import changes, comparison, connectives, intersection, joins, nouns, quantities
from qa.language.grammar.rules import RULES, Joint, Rule

__all__ = [
    "RULES",
    "Joint",
    "Rule",
    "changes",
    "comparison",
    "connectives",
    "intersection",
    "joins",
    "nouns",
    "quantities",
]
