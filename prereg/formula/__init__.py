"""The one expression language: parse, print, evaluate on NumPy."""
