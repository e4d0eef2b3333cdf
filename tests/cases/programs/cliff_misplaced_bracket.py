# mistake: wrong-operator. The bracket puts the old value under gamma too.
import gymnasium as gym
import numpy as np

env = gym.make("CliffWalking-v1")
q = np.zeros((48, 4))
alpha, gamma, epsilon = 0.4, 0.9, 0.1

for episode in range(200):
    state, _ = env.reset()
    done = False
    while not done:
        action = np.random.randint(4) if np.random.random() < epsilon else q[state].argmax()
        following, reward, done, _, _ = env.step(action)
        q[state, action] += alpha * (reward + gamma * (q[following].max() - q[state, action]))
        state = following
