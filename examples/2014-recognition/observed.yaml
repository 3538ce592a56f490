accuracy: {mean: 55, se: 2.6}
