import sys
from importlib import import_module

if __name__ == "__main__":
    for part in sys.argv[1:] or ("inference", "collection", "answering", "memory"):
        print(import_module(f"bench.{part}").report(), end="\n\n", flush=True)
