"""What every other part rests on: errors, limits, files, numerals and versions."""
