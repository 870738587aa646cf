"""Questions generated from labels, with answers from an oracle that shares no rule with the engine."""
