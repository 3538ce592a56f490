cbt_before: 25.09
cbt_after: 12.56
pet_before: 24.50
pet_after: 13.05
difference: {F: 0.18}
