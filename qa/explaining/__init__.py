"""Why an answer was given: how the question was read, a proof, the doubt that matters most, and pictures."""
