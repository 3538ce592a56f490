"""Results to sentences, figures, HTML and PDF. Computes no statistic."""
