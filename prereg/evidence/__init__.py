"""Models, likelihoods, Bayes factors and regions. Arrays in, arrays out."""
