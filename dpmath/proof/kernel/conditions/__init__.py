"""Showing side conditions: signs, inequalities and positive definiteness. Sound, and incomplete."""
