young: {mean: 26, sd: 50, n: 32}
old: {mean: 15, sd: 55, n: 32}
