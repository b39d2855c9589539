"""The most that one figure holds. More could not be told apart, and would keep the reader waiting."""

PANELS = 100
CURVES = 100
SHAPES = 10_000  # bars or ellipses, which matplotlib draws one by one
MARKS = 50_000  # spikes or pieces of sticks
POINTS = 1_000_000

# What may be simulated for one figure without being drawn.
CLUSTERS = 100_000
ATOMS = 50_000_000
CUSTOMERS = 300_000_000
