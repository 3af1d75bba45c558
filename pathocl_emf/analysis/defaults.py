"""The limits of a search, where the command line can read them without loading the solver."""

DEFAULT_BOUND = 4
DEFAULT_TIMEOUT = 20.0

# Stored verdicts carry this number. Raise it with any change that can alter one.
SOLVER_REVISION = 5
