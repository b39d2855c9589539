"""Turning what people bring into terms, faithfully or not at all."""
