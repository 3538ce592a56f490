baseline: {mean: 112, sd: 61, n: 32}
suggestion: {estimate: 9, se: 11, df: 31}
reduction: {F: 29.35, df: 31}
