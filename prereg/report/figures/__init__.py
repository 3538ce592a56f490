"""A report's figures, as geometry for the SVG template."""
