"""From a term to its normal form, showing on the way that every part of it is defined.

Each function takes a `Context` and raises `Unproved` when it cannot show a condition. Integrals
and series are taken to be finite here; `integrals.open_integrals` keeps the account of those.
"""
