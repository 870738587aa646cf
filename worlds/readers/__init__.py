"""Photos, diagrams, detections and lists, read as situations."""
