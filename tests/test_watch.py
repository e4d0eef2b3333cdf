"""The watch screen, driven by Pilot."""

import pytest

from tests.support.app import User, in_app
from tests.support.runs import AGENTS, read_log, session_of, simulate
from tui_rl.runs.jobs import finish
from tui_rl.ui.screens.watch import WatchScreen


def watching(*agent, step=0, size=(80, 24), playing=False, **options):
    session = session_of(*agent, **options)
    finish(session.step(step))
    return User(WatchScreen(session, playing), size)


@in_app
async def test_the_panes_show_the_steps_own_numbers():
    steps, updates = read_log(simulate(), 40_000)
    row = steps[steps["sarsa_target"] < steps["max_target"] - 20][-1]
    update = updates[row.step - 1]
    async with watching(step=int(row.step)) as user:
        lines = user.text.split("\n")
    for name, target in (
        ("▸ SARSA", row.sarsa_target),
        ("Q-learning", row.max_target),
        ("Expected  ", row.expected_target),
    ):
        assert any(name in line and f" {target:.2f} " in line for line in lines)
    assert any(
        f"= {update.old:.2f} + " in line and f"= {update.new:.2f} " in line for line in lines
    )
    assert f"δ = {update.target - update.old:.2f}" in "".join(lines)
    assert f"{row.next_value:.2f}" in next(line for line in lines if "% next" in line)
    assert "The next move risks the cliff" in "".join(lines)


@in_app
async def test_transport_keys():
    async with watching() as user:
        assert "step 2 " in await user.press(".", ".")
        assert "reaches the goal" in await user.press("e")
        assert "episode 101," in await user.press(">")
        assert "No step yet" in await user.press("r")
        assert "seed 0 " not in await user.press("R")
        assert "1 step/s" in await user.press(*"-" * 4)


@in_app
async def test_it_pauses_after_its_episodes_and_can_go_on():
    async with watching("q-learning") as user:
        await user.press("p", *"+" * 7, "space")
        while user.screen.player.direction:
            await user.pilot.pause(0.02)
        assert "Paused after 10,000 episodes" in user.text
        assert "12 and 7 steps" in user.text
        assert user.screen.moment.returns.count == 10_000 and user.screen.moment.episode_over
        await user.press("space")
        while user.screen.moment.episode <= 10_000:
            await user.pilot.pause(0.02)


@in_app
async def test_a_cell_is_inspected_by_cursor_hover_or_click():
    async with watching(step=5000) as user:
        await user.pilot.hover(offset=user.find("G "))
        assert "Cell (8,8) state 104" in user.text and "goal, reward -1" in user.text
        await user.click((2, 2))
        text = await user.press("j", "right")
        moment = user.screen.moment
        assert "Cell (1,1) state 13" in text and f"{moment.visits[13].sum()} visits" in text
        assert all(f"{value:.2f}" in text for value in moment.q[13])


@in_app
async def test_agent_world_and_settings_change_inside_the_app():
    async with watching() as user:
        assert "5-step SARSA" in await user.press("a", "4")
        assert "γ 0.95" in await user.press("w", "4")
        assert "α 0.2" in await user.press("]")
        await user.press("s")
        assert "epsilon must be a number from 0 to 1" in await user.type("epsilon=7")
        assert "∞-step SARSA α 0.2 γ 0.95 ε 0.3" in await user.type("epsilon = 0.3, n=inf")


@in_app
async def test_n_step_shows_its_window_its_sum_and_the_flush():
    async with watching("n-step-sarsa:n=3", step=2) as user:
        assert "has 2 of the 3 rewards" in user.text
        assert "G = -1 + -1 + -1 + 1³×0.00 = -3.00" in await user.press(".")
        text = await user.press("e")
        assert "it updates 3 waiting pairs" in text and "G=-3" in text and "G=-1" in text


@pytest.mark.parametrize("agent", [*AGENTS, "n-step-sarsa:n=inf"])
@in_app
async def test_nothing_is_clipped_as_it_resizes(agent):
    async with watching(agent, step=30_000) as user:
        await user.press("p")
        for size in ((80, 24), (20, 5), (100, 30), (120, 40), (160, 50), (250, 70), (80, 24)):
            await user.pilot.resize_terminal(*size)
            rows = (await user.press(".")).split("\n")
            assert {len(row) for row in user.screen.stage.text.split("\n")} == {size[0]}
            assert "…│" not in user.text
            assert size != (20, 5) or ("Needs 80×24" in rows[2] and "This is 20×5" in rows[3])


@in_app
async def test_help_palette_and_theme():
    async with watching(size=(160, 50)) as user:
        text = await user.press("?")
        assert all(key.description in text for key in user.app.screen_stack[-2].commands())
        await user.press("escape", ":", *"light or")
        await user.press("enter")
        assert user.app.theme == "light"
