lab_1: {mean: 14, sd: 52, n: 48}
lab_2: {mean: 21, sd: 60, n: 36}
lab_3: {mean: 11, sd: 47, n: 80}
