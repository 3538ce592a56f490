gap: {mean: 0.6, sd: 9.7, n: 70}
