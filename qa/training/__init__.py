"""Learning from question-answer pairs."""
