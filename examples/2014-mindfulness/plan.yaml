prereg: 1
title: Does mindfulness beat an active control?
notes: >-
  From Dienes (2014), on figures from Tan et al. (2009, 2014): first with 8 people in each
  group, then with all 63. The paper prints B = 0.89 and 11.45, having rounded the SEs from 9.84
  to 9.8 and from 3.27 to 3.3.
threshold: 3
likelihood: normal

quantities:
  <group>_<wave>:
    for_each: {group: [untreated, mindfulness, guitar], wave: [first, all]}
    label: Gain in the <group> group (<wave> participants)
    unit: points
  advantage_<wave>:
    for_each: {wave: [first, all]}
    label: The advantage of mindfulness
    unit: points
    is: mindfulness_<wave> - guitar_<wave>

tests:
  <wave>:
    for_each: {wave: [first, all]}
    hypothesis: Mindfulness helps more than guitar lessons (<wave> participants).
    effect: advantage_<wave>
    predict: positive
    h1:
      distribution: uniform
      room_to_move: {from: mindfulness_<wave>, down_to: untreated_<wave>}
      because: The active control is at least as good as no treatment.
