"""Map files, the editor, and the Gymnasium environments."""

import json
from collections import Counter
from dataclasses import replace
from functools import partial, reduce

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import assume, given
from hypothesis import strategies as st

import tui_rl
from tests.support.app import User, in_app
from tests.support.runs import session_of
from tui_rl import gym
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import load_run, save_run
from tui_rl.tables import Source
from tui_rl.ui.panes.editor import solve_both
from tui_rl.ui.screens.edit import EditScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.world import editing
from tui_rl.world.catalogue import BUILT_IN, load_world
from tui_rl.world.grid import DOWN, LEFT, RIGHT, UP, GridWorld
from tui_rl.world.map_writing import write_map
from tui_rl.world.mapfile import parse_map

ROWS = ("S.C", ".#H", "..G")
TOML = 'version = 1\nmap = """\nS.C\n.#H\n..G\n"""\n'


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "map").write_bytes(text.encode())
        return tmp_path / "map"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "S.C\n.#H\n..G",
        "SFC\nF#H\nFFG\n",
        "S.C\n.#*\n..G\n",
        "SXC\nX#H\nXXG\n",
        "\ufeffs . c\r\n. # h\r\n. . g\r\n",
        "S,.,C\n.,#,H\n.,.,G\n,,\n",
        '"S";".";"C"\n".";"#";"H"\n".";".";"G"\n',
        "S\t.\tC\n.\t#\tH\n.\t.\tG\n",
        "My first map\n\n    S.C\n\n    .#H\n    ..G\n\n",
        '["SFC",\n "F#H",\n "FFG"]',
        '["SFC", "F#H", "FFG"]',
        'desc=["SFC", "F#H", "FFG"]',
        "MAP = [  # a lake\n    'SFC',  # Ann's row\n    'F#H',\n    'FFG',\n]\n",
        '"3x3": [\n"SFC", "F#H",\n"FFG"\n],',
        "[['S','.','C'],['.','#','H'],['.','.','G']]",
        "[[S,.,C],[.,#,H],[.,.,G]]",
        "['S', '.', 'C']\n['.', '#', 'H']\n['.', '.', 'G']",
        json.dumps([list(row) for row in ROWS], indent=2),
        repr(np.asarray(ROWS, dtype="c")),
        str(np.asarray(ROWS, dtype="c")),
        "```\nS.C\n.#H\n..G\n```\n",
        "# Week 3\n\nTry this:\n\n```python\ndesc = ['SFC', 'F#H', 'FFG']\n```\nGood luck.",
        f"A map:\n```toml\n{TOML}```",
        "sep=;\nS;.;C\n.;#;H\n.;.;G\n",
        "My map,,\n,,\nS,.,C\n.,#,H\n.,.,G\n",
        ",,,\n,S,.,C\n,.,#,H\n,.,.,G\n",
        *(
            f"{title}\nS.C\n.#H\n..G"
            for title in (
                "Map",
                "Cliffs",
                "## Ann's map",
                "**My map**",
                "Map 1. By J. Doe.",
                "CLIFF WALK",
            )
        ),
        TOML,
        TOML.replace("C", "X").replace(".", "_") + '[LEGEND]\nx = "Cliff"\n_ = "floor"\n',
    ],
)
def test_maps_load_as_people_have_them(saved, text):
    assert load_world(saved(text)).rows == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n....\n..G", "line 2, column 4: this row has 4 cells, and the others have 3"),
        ("S.Z\n..G", "line 1, column 3: unknown letter 'Z'"),
        ("...\n..G", "line 1, column 1: the map has no start"),
        ("..#G\n.S#.", "line 2, column 2: no goal can be reached from the start (1,1)"),
        ("S.X\n..G", "line 1, column 3: both '.' and 'X' can mean floor"),
        ("S,,.\n.,,G", "line 1, column 3: a blank is not a cell"),
        ("#S .#\n#. G#", "line 1, column 3: a blank is not a cell"),
        ("......  safe route\n......\nSCCCCG", "line 1, column 10: unknown letter 'a'"),
        ("S,.,.,the top row\n.,.,G,the bottom row", "line 1, column 7: unknown letter 't'"),
        ("top: . . .\nS . G", "line 1, column 1: unknown letter 't'"),
        ("### top wall\nS.G", "line 1, column 5: unknown letter 't'"),
        ("FFOF safe route\nSFFG", "line 1, column 3: unknown letter 'O'"),
        ("FFFFsafe\nSFFG", "line 1, column 6: unknown letter 'a'"),
        ("WOOW\nS..G", "line 1, column 1: unknown letter 'W'"),
        ("W,O,L,W\nS,.,.,G", "line 1, column 1: unknown letter 'W'"),
        ("#,#,#,#\n,,,\nS,.,C,G\n.,.,.,.", "line 2, column 1: this row's cells are blank"),
        (",,,\n,,,\nS,C,C,G", "line 1, column 1: this row's cells are blank"),
        ("S,C,G\n,,", "line 2, column 1: this row's cells are blank"),
        ("S\t.\n\t\n.\tG", "line 2, column 1: this row's cells are blank"),
        ("\tS\t.\n.\tG\t", "line 1, column 1: a blank is not a cell"),
        (" .G\nS. ", "line 1, column 1: a blank is not a cell"),
        ('["S.", "  ", ".G"]', "line 1, column 9: a blank is not a cell"),
        ("[['S','.'],[],['.','G']]", "line 1, column 12: this row is empty"),
        ("[S . .; . . G]", "line 1, column 7: the separator between cells changes"),
        ("...\n```\nS.G\n```", "line 1, column 1: this line could be a row"),
        ("```\nS.G\n```\n```\nSG\n```", "line 4, column 1: a map goes between one pair"),
        ("```\nS.G\n.?.\n```", "line 3, column 2: unknown letter '?'"),
        ('version = 1\nmap = ["S.", "", ".G"]', "line 2, column 1: a row is blank"),
        ("", "the map is empty"),
        ("S" + "." * 199 + "G", "the limit is 200×200"),
        ("S\n" + ".\n" * 199 + "G", "the limit is 200×200"),
        (TOML.replace(".#H", ".?H"), "line 4, column 2: unknown letter '?'"),
        (
            TOML + "[rewards]\n  clif = -5\n",
            "line 8, column 3: unknown key 'clif'. Did you mean cliff?",
        ),
        (TOML + "[rewards]\nstep = nan\n", "line 8, column 1: step must be a number"),
        (TOML + "slip = inf\n", "line 7, column 1: slip must be a number from 0 to 1"),
        (
            TOML + '[wind]\ndirection = "up"\ncolumns = [1]\n',
            "line 9, column 1: columns has 1 numbers",
        ),
        (TOML + "slip = = 1\n", "line 7, column 8"),
        (TOML.replace("= 1", "= 3"), "Upgrade tui-rl"),
    ],
)
def test_a_bad_map_gets_one_message_with_its_place(refusal, saved, text, message):
    assert message in refusal("solve", "--world", saved(text))


def test_the_row_on_the_line_of_an_assignment_is_kept(saved):
    text = 'desc = ["FFFF",\n        "SHHG",\n        "FFFF"]'
    assert load_world(saved(text)).rows == ("....", "SHHG", "....")


@given(
    st.text(".#CHFX*", min_size=1, max_size=9),
    st.sampled_from(["", " ", ",", "\t"]),
    st.sampled_from(["{} safe route", "{}  # the top", "row 0: {}", "{},note", "{} <- Edge"]),
)
def test_a_row_with_a_remark_is_never_taken_for_a_title(row, separator, form):
    lines = [form.format(separator.join(row)), *(separator.join(each * len(row)) for each in "SG")]
    with pytest.raises(tui_rl.BadInput, match="line 1,"):
        parse_map(Source("map", "\n".join(lines)), "map")


def test_a_large_list_on_one_line_is_read(saved):
    rows = ("S" + "." * 199, *["." * 200] * 198, "." * 199 + "G")
    assert load_world(saved(repr(list(rows)))).rows == rows


ANNOTATED = """# For week 3
Version = 1
MAP = [
  "s__",  # the ledge
  "_x_",
  "..g",
]
slip = 0.1  # icy

[legend]
_ = "floor"
"." = "wall"  # as in the handout
x = "cliff"

[Rewards]  # harsh on purpose
cliff = -50
"""
EDITS = [
    *(partial(editing.painted, state=state, kind=kind) for state in (1, 6) for kind in ".C#HS"),
    *(partial(editing.with_numbers, text=text) for text in ("step=-2", "slip=0 alpha=1 cliff=3")),
    *(partial(GridWorld.with_wind, text=text) for text in ("up:1", "left:0.5", "none")),
    partial(editing.resized, size="4x5"),
]


@given(
    st.sampled_from(["", 'h = "floor"\n']),
    st.sampled_from(["", '[wind]\ndirection = "up"\ncolumns = [0, 1, 0]\n']),
    st.lists(st.sampled_from(EDITS), max_size=4),
)
def test_an_edited_map_reads_back_and_keeps_its_comments(tmp_path_factory, letter, wind, edits):
    path = tmp_path_factory.mktemp("map") / "mine.toml"
    path.write_text(ANNOTATED.replace("[legend]\n", f"[legend]\n{letter}") + wind)
    world = reduce(lambda world, edit: edit(world), edits, load_world(path))
    assume(not world.stranded_starts)
    write_map(path, world)
    assert load_world(path) == world
    saved = path.read_text()
    assert all(comment in saved for comment in ("# For week 3", "# icy", "# harsh on purpose"))
    assert "# as in the handout" in saved or (letter and "H" in world.cells)


def test_an_edit_is_written_in_the_maps_own_letters(saved):
    path = saved(ANNOTATED.replace("MAP", 'name = "Ledge"\nMAP'))
    before = path.read_text()
    write_map(path, load_world(path))
    assert path.read_text() == before
    write_map(path, editing.painted(load_world(path), 2, "C"))
    assert "S_X\n_X_\n..G\n" in path.read_text()


def test_a_bare_map_says_which_rewards_it_got_and_a_saved_run_carries_it(command, saved, tmp_path):
    path = saved("\n".join(ROWS))
    assert "step -1, goal -1, cliff -100, hole -100" in command("solve", "--world", path)[1]
    recipe = Recipe.of(session_of(world=load_world(path)))
    save_run(tmp_path / "run", recipe)
    path.unlink()
    assert load_run(tmp_path / "run") == recipe


@pytest.mark.parametrize(
    ("ours", "theirs"), [("frozen-lake", "FrozenLake-v1"), ("frozen-lake-8x8", "FrozenLake8x8-v1")]
)
def test_frozen_lake_is_gymnasiums_probability_by_probability(ours, theirs):
    world, environment = load_world(ours), gymnasium.make(theirs)
    table = world.transitions
    assert world.max_steps == environment.spec.max_episode_steps
    for state in world.stands.nonzero()[0]:
        for their_action, action in enumerate((LEFT, DOWN, RIGHT, UP)):
            expected, found = Counter(), Counter()
            for chance, *outcome in environment.unwrapped.P[state][their_action]:
                expected[tuple(outcome)] += chance
            columns = (table.chance, table.landing, table.reward, table.terminated)
            for chance, *outcome in zip(*(each[:, state, action] for each in columns), strict=True):
                found[tuple(outcome)] += chance
            assert dict(found) == pytest.approx(dict(expected))


def test_the_windy_gridworld_takes_fifteen_steps():
    assert tui_rl.solve("windy-gridworld").returns.tolist() == [-15]
    assert tui_rl.train("q-learning", "windy-gridworld").paths == {(3, 0): "15 steps"}


@pytest.mark.parametrize("name", ["frozen-lake", "frozen-lake-8x8", "windy-gridworld"])
def test_learning_visibly_works_at_the_defaults(name):
    for outcome in tui_rl.study(world=name, runs=20):
        gain = outcome.late.mean() - outcome.early.mean()
        assert gain > (20 if name == "windy-gridworld" else 0.1)


@pytest.mark.parametrize("name", gym.IDS)
def test_each_environment_passes_gymnasiums_own_check(name):
    check_env(gymnasium.make(f"tui_rl/{name}-v0", render_mode="ansi").unwrapped)
    assert set(gym.IDS.values()) == set(BUILT_IN) - {"max-bias"}


@pytest.mark.parametrize(
    ("name", "own_cap", "asked", "expected"),
    [
        ("Tiny", None, None, 20),
        ("Tiny", None, 5, 5),
        ("Tiny", None, 50, 50),
        ("Tiny", 30, None, 30),
        ("Tiny", 30, 20, 20),
        ("ShortCut", 30, None, 30),
        ("ShortCut", 30, 60, 60),
    ],
)
def test_an_episode_is_cut_at_the_cap_that_was_asked_for(saved, name, own_cap, asked, expected):
    options = {"world": saved(f"{TOML}max_steps = {own_cap}")} if own_cap else {}
    made = gymnasium.make(f"tui_rl/{name}-v0", max_episode_steps=asked, **options)
    for environment in (made, gymnasium.make(made.spec)):
        environment.reset(seed=0)
        truncations = [environment.step(UP)[3] for _ in range(expected)]
        assert truncations == [False] * (expected - 1) + [True]
        assert environment.spec.max_episode_steps == expected


def test_the_cap_is_registered():
    assert gymnasium.spec("tui_rl/FrozenLake-v0").max_episode_steps == 100


@pytest.mark.parametrize(("action", "end"), [(LEFT, 0), (RIGHT, 2)])
def test_holes_and_goals_absorb(saved, action, end):
    environment = gymnasium.make("tui_rl/ShortCut-v0", world=saved("HSG\n..."))
    environment.reset(seed=0)
    assert environment.step(action)[::2] == (end, True, {"fell": False})
    for further in (UP, DOWN, LEFT, RIGHT):
        assert environment.step(further)[:4] == (end, 0, True, False)


def test_an_environment_earns_the_exact_value(saved):
    environment, exact, total = gymnasium.make("tui_rl/WindyShortCut-v0"), tui_rl.solve("windy"), 0
    for seed in range(1000):
        (state, _), ended = environment.reset(seed=seed), False
        policy = exact.policy[exact.starts.tolist().index(state)]
        while not ended:
            state, reward, ended, _, _ = environment.step(policy[state])
            total += reward
    assert total / 1000 == pytest.approx(exact.returns.mean(), abs=1)
    assert gymnasium.make("tui_rl/ShortCut-v0", world=saved(TOML)).observation_space.n == 9


@in_app
async def test_a_large_map_scrolls_to_follow_the_agent():
    rows = ["." * 200] * 200
    rows[150] = "." * 120 + "S" + "." * 78 + "G"
    async with User(WatchScreen(session_of(world=GridWorld("Big", tuple(rows))))) as user:
        for step in range(7777, 40_000, 7777):
            await user.press("g")
            assert "●" in "".join(
                row[:38] for row in (await user.type(str(step))).split("\n")[2:14]
            )


def test_a_start_on_another_starts_route_shows_its_own_value():
    windy = load_world("windy")
    upper, lower = windy.starts
    answer = solve_both(windy).answers[1]
    assert upper in answer.routes[1].cells
    assert answer.solution.values[[upper, lower]] == pytest.approx([-28.380273, -49.349553])


@in_app
async def test_the_editor(tmp_path):
    async with User(EditScreen(load_world("shortcut"))) as user:
        assert "7 steps" in user.text and "21 steps" in user.text and "-16.8 / -25.2" in user.text
        x, y = user.find("━G")
        await user.click("wall")
        assert "7 steps" not in (await user.click((x - 2, y))).replace("17 steps", "")
        assert "7 steps" in await user.press("u")
        assert "no goal" in await user.press("right", ".")
        assert "no goal" in await user.press("ctrl+r") and isinstance(user.screen, EditScreen)
        await user.press("u", "|")
        assert "rows must be a whole number from 1 to 200" in await user.type("201x3")
        await user.type("12 x 14")
        await user.press("~")
        await user.type("up:0.2")
        await user.press("$")
        assert "cliff -5" in await user.type("cliff = -5, slip=0.1")
        editor = user.screen
        await user.pilot.press("ctrl+r")
        assert user.screen.session.world == editor.world and len(user.screen.session.lanes) == 4
        assert "Not saved: your map" in await user.press("escape", "1", "space", "q")
        await user.press("escape", "5", "ctrl+s")
        await user.type(str(tmp_path / "mine.toml"))
        assert load_world(tmp_path / "mine.toml") == editor.world and not editor.unsaved
        assert editor.world.name == "mine"
        assert editor.world.width == 14 and editor.world.rewards == replace(
            editor.world.rewards, cliff=-5
        )
