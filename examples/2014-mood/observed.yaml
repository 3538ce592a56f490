neutral: 70
negative_1: 65
impairment_1: {t: 0.5, df: 50}
negative_2: 70
impairment_2: {se: 10}
negative_3: 75
impairment_3: {t: 0.5, df: 50}
negative_4: 75
impairment_4: {se: 5}
negative_5: 69
impairment_5: {se: 10}
negative_6: 69
impairment_6: {se: 1}
