size_big: 5.42
size_small: 2.73
height_big: 5.13
height_small: 4.5
height: {t: 1.47, df: 38}
