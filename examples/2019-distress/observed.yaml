slope_men: {estimate: 0.03, se: 0.02}
slope_women: {estimate: 0.22, t: 3.06, df: 40}
