incongruent: 860
neutral: 748
incongruent_suggestion: 669
neutral_suggestion: 671
reduction: {F: 29.35, df: 30}
