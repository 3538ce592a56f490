incongruent: 850
neutral: 750
incongruent_suggestion: 785
neutral_suggestion: 745
reduction_noisy: {F: 2.25, df: 40}
reduction_precise: {F: 4.41, df: 40}
suggestion: {t: 1.30, df: 40}
