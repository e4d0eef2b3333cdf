# mistake: action-not-advanced. The next action is chosen and read, but never taken.
import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1")
q = np.zeros((16, 4))
alpha, gamma, epsilon = 0.3, 0.9, 0.4


def choose(state):
    if np.random.random() < epsilon:
        return np.random.randint(4)
    return np.random.choice(np.flatnonzero(q[state] == q[state].max()))


for episode in range(300):
    state, _ = env.reset()
    action, done = choose(state), False
    while not done:
        following, reward, terminated, truncated, _ = env.step(action)
        done = terminated or truncated
        upcoming = choose(following)
        q[state, action] += alpha * (reward + gamma * q[following, upcoming] - q[state, action])
        state = following
