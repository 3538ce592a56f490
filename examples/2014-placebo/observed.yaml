undistracted: 0.4
distracted: 0.44
interaction: {F: 0.109, df: 31}
