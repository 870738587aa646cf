"""The readings of a question, run over a situation's worlds and summed into an answer, in any domain."""
