# The two ads over a billion rounds. Rounds in which the leader cannot change are skipped, so this takes seconds.
# The report draws the Lai–Robbins rate, 2 ln t here: in the end no policy that suits every gap loses more slowly.
horizon: 1000000000
replicates: 5000
environment: { type: gaussian, means: [6, 5], sd: 1 }
policies:
  - { type: thompson }
  - { type: kl-ucb }
  - { type: moss }
  - { type: ucb1, alpha: 4 }
record: { points: 50, scale: log }
