"""The largest requests that are served. At each limit a call takes seconds, not minutes."""

BELL = 50_000
# For each kind of Stirling number: the largest n, and the largest n * min(k, n - k).
STIRLING = {1: (100_000, 50_000_000), 2: (1_000_000, 100_000_000)}
STIRLING_ROW = 5_000
TABLE_SECONDS = 60  # estimated, for an array of Bell or Stirling numbers
TABLE_DIGITS = 5_000_000_000  # about 2 GB
ENUMERATED_ITEMS = 1_000_000
SAMPLED_CUSTOMERS = 100_000_000

DECIMAL_DIGITS = 100_000
EXACT_DIGITS = 10_000_000
EXACT_PMF_DIGITS = 200_000_000
SYMBOLIC_TERMS = 1_000
CLOSED_FORM = 10**18
FLOAT_PMF = 5_000_000
FLOAT_PMF_ENTRIES = 10_000_000
PRECISION_BITS = 2**16
GUARD_BITS = 10_000

USE_A_FLOAT = "Pass alpha as a float, such as 1.0, for an answer in floats."
