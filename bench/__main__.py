import sys
from importlib import import_module

for part in sys.argv[1:] or ("inference", "answering"):
    print(import_module(f"bench.{part}").report(), end="\n\n", flush=True)
