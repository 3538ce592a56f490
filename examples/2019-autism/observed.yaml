autistic: {mean: 8, se: 6, n: 30}
control: {mean: 10, se: 5, n: 30}
