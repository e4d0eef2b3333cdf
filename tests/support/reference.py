"""Learning curves from a separate simulator, 1,000 runs a row, at each world's γ and ε.

A row is: world, agent, episodes, then the mean return and its standard deviation between runs,
over the first 100 episodes and over the last 100.
"""

RUNS = 1000
CURVES = [
    ("shortcut", "q-learning:alpha=0.01", 1000, -711.9896, 24.0931, -121.8637, 9.5501),
    ("shortcut", "q-learning:alpha=0.1", 1000, -282.5301, 10.889, -38.565, 6.0663),
    ("shortcut", "q-learning:alpha=0.5", 1000, -134.924, 7.156, -39.7177, 6.409),
    ("shortcut", "q-learning:alpha=0.9", 1000, -110.5149, 6.7313, -39.5897, 6.387),
    ("shortcut", "sarsa:alpha=0.01", 1000, -723.7247, 31.7428, -146.7272, 25.6175),
    ("shortcut", "sarsa:alpha=0.1", 1000, -327.2702, 18.7357, -28.9008, 3.823),
    ("shortcut", "sarsa:alpha=0.5", 1000, -164.775, 8.0562, -30.7493, 2.848),
    ("shortcut", "sarsa:alpha=0.9", 1000, -137.4343, 7.2825, -58.1675, 12.154),
    ("shortcut", "expected-sarsa:alpha=0.01", 1000, -721.2469, 25.0366, -145.2794, 9.9962),
    ("shortcut", "expected-sarsa:alpha=0.1", 1000, -309.5162, 11.7214, -31.3424, 3.6907),
    ("shortcut", "expected-sarsa:alpha=0.5", 1000, -147.5215, 4.6301, -21.4357, 1.2904),
    ("shortcut", "expected-sarsa:alpha=0.9", 1000, -109.9159, 3.4618, -21.1055, 1.1392),
    ("shortcut", "n-step-sarsa:alpha=0.1,n=1", 1000, -327.2702, 18.7357, -28.9008, 3.823),
    ("shortcut", "n-step-sarsa:alpha=0.1,n=2", 1000, -288.398, 9.3522, -24.5558, 3.9089),
    ("shortcut", "n-step-sarsa:alpha=0.1,n=5", 1000, -218.9738, 14.2065, -30.0915, 5.2192),
    ("shortcut", "n-step-sarsa:alpha=0.1,n=10", 1000, -234.8442, 27.7941, -35.7819, 10.8625),
    ("shortcut", "n-step-sarsa:alpha=0.1,n=25", 1000, -355.8652, 50.3297, -41.8919, 16.6243),
    ("windy", "q-learning:alpha=0.1", 1000, -515.46, 20.5106, -94.3917, 13.2589),
    ("windy", "sarsa:alpha=0.1", 1000, -500.9009, 22.0378, -70.8418, 15.2033),
    ("windy", "expected-sarsa:alpha=0.1", 1000, -487.4891, 16.6144, -54.3222, 7.2127),
    ("cliff", "q-learning:alpha=0.5", 500, -80.6554, 6.8496, -50.1636, 7.2003),
    ("cliff", "sarsa:alpha=0.5", 500, -71.2747, 6.6463, -26.8773, 6.7646),
    ("cliff", "expected-sarsa:alpha=0.5", 500, -56.229, 3.2055, -20.8404, 2.0161),
    ("tiny", "q-learning:alpha=0.1", 300, 0.987659, 0.00057, 0.988367, 0.000505),
    ("tiny", "sarsa:alpha=0.1", 300, 0.987511, 0.000592, 0.988347, 0.000492),
]
