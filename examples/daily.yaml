# Orders rose over two weeks while traffic moved to the current page, which flatters it. The table is made up.
# Compare the arms' means with and without `period`.
horizon: 20000
replicates: 1000
environment:
  type: empirical
  file: data/daily.csv
  arm: page
  trials: visitors
  successes: orders
  period: [null, day]
policies:
  - { type: uniform, split: [1, 0], label: current }
  - { type: uniform, split: [0, 1], label: short form }
  - { type: thompson }
