"""Guesses and explanations. Nothing here is trusted: it writes proofs, and the kernel judges them."""
