slope: {estimate: 0.59, se: 0.26, t: 2.23, p: .029, df: 68}
