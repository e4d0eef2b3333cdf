"""The return of each episode, kept in a fixed amount of memory however long the run.

A bucket holds 2 ** bucket_shift episodes. When the buckets are full, neighbours merge.
"""

from tui_rl.td.state import Learner, Score
from tui_rl.world.dynamics import Array

BUCKETS = 1024
LATEST = 256


def score_episode(learner: Learner) -> None:
    now, buckets = learner.now, learner.buckets
    total, falls = now.episode_return, now.episode_falls
    write(learner.latest[now.episodes & (len(learner.latest) - 1)], total, total, falls)
    if now.episodes >> now.bucket_shift == len(buckets):
        merge_neighbours(buckets)
        now.bucket_shift += 1
    index = now.episodes >> now.bucket_shift
    bucket = buckets[index]
    if now.episodes == index << now.bucket_shift:
        write(bucket, total, total, falls)
    else:
        write(bucket, bucket.total + total, min(bucket.worst, total), bucket.falls + falls)
    now.episodes += 1


def merge_neighbours(buckets: Array) -> None:
    for index in range(len(buckets) // 2):
        one, other = buckets[2 * index], buckets[2 * index + 1]
        worst = min(one.worst, other.worst)
        write(buckets[index], one.total + other.total, worst, one.falls + other.falls)


def write(score: Score, total: float, worst: float, falls: int) -> None:
    score.total, score.worst, score.falls = total, worst, falls
