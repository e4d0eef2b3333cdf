"""Output to a simulated link, on a simulated clock."""

from tui_rl.ui.pacing import Pacer

FRAME, BUFFER = 20_000, 16_000  # bytes


def play(rate_at, seconds):
    """For each frame: the bytes sent, and the bytes then waiting in the link."""
    pacer, waiting, is_full, frames = Pacer(0), 0, False, []
    for now in (frame / 60 for frame in range(1, 60 * seconds)):
        waiting = max(0, waiting - rate_at(now) / 60)
        is_full = waiting >= BUFFER - 5_000 * is_full  # a pty makes room a page at a time
        size = max(0, min(FRAME, pacer.allowance(now, is_full)))
        if size:
            pacer.sent(now, size)
        frames.append((size, waiting := waiting + size))
    return frames


def test_a_fast_terminal_that_stalls_now_and_then_keeps_its_full_frames():
    frames = play(lambda now: 0 if now % 2 > 1.7 else 10**8, 11)
    assert [size for size, _ in frames[-50:]] == [FRAME] * 50


def test_a_slow_link_is_kept_busy_but_seldom_full():
    sizes, waiting = zip(*play(lambda _: 100_000, 60)[120:], strict=True)
    assert sum(sizes) / 58 > 50_000
    assert sum(each > 5_000 for each in waiting) < 0.15 * len(waiting)


def test_a_link_that_recovers_gets_full_frames_again():
    frames = play(lambda now: 100_000 if now < 5 else 10**8, 60)
    assert frames[270][0] < FRAME / 4 and frames[-1][0] == FRAME
