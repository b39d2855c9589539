"""The values that normal forms take. Nothing here depends on what is assumed."""
