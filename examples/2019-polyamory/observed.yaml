monogamous: {mean: 5.85, se: 0.03}
polyamorous: 5.80
advantage: {se: 0.11}
