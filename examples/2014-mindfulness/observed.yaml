untreated_first: -8
mindfulness_first: 15
guitar_first: 9
advantage_first: {t: 0.61, df: 14}
untreated_all: 2
mindfulness_all: 14
guitar_all: 6
advantage_all: {t: 2.45, df: 41}
