"""How large a piece of OCL may be."""

import sys

# Brackets, calls, navigation steps and operators inside one another. A run of `and` or of `or` counts once.
MAX_DEPTH = 500
MAX_CANDIDATE_CHARACTERS = 1_000_000
MAX_DIGITS = 1000
# Tuples of tuples can double a type's size with every `let`.
MAX_TYPE_PARTS = 2000
# Past this many errors in one clause, the rest say nothing new.
MAX_DIAGNOSTICS = 20

# Up to this depth every pass over a tree fits in Python's default stack.
SHALLOW = 30
_FRAMES_PER_LEVEL = 24


def make_room() -> None:
    """Let this and every later pass recurse through a tree of `MAX_DEPTH`.

    The limit is never lowered again, because the tree outlives the call and other threads may be using it.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _FRAMES_PER_LEVEL))
