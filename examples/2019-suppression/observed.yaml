suppression: 6
sensitivity: 0.35
intercept: 8
slope: {t: 0.77, df: 42}
