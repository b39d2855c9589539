"""Tactics for sums, products and series. They guess with formal algebra, and the kernel judges the guess."""
