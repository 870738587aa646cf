"""`make bench`: timings, as ratios within one run."""
