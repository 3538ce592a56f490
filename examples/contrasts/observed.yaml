dose_0: {mean: 11.2, sd: 3.1, n: 25}
dose_1: {mean: 12.0, sd: 2.8, n: 25}
dose_2: {mean: 12.9, sd: 3.3, n: 25}
dose_3: {mean: 13.8, sd: 3.0, n: 25}
young_cued: {mean: 14.9, sd: 3.0, n: 40}
young_free: {mean: 12.8, sd: 3.2, n: 40}
old_cued: {mean: 12.6, sd: 3.4, n: 40}
old_free: {mean: 9.7, sd: 3.1, n: 40}
