"""What must be told apart can be: in poorer terminals, and with each kind of colour blindness."""

from itertools import combinations

import pytest
from coloraide import Color
from rich.color import Color as TerminalColour
from rich.color import ColorSystem

from tui_rl.agents.registry import LINE_UP
from tui_rl.paint.palette import palette_for, series_role, shape
from tui_rl.ui.views.cells import draw_cell
from tui_rl.ui.views.scene import PLAIN, Mark

RULES = [algorithm.series for algorithm in LINE_UP]
CLEARLY = 10  # in CIEDE2000, where about 2 is just noticeable
AGENT = Mark("agent", 1, "●")


def shown(palette, role):
    system = ColorSystem.EIGHT_BIT if palette.depth == "256" else ColorSystem.TRUECOLOR
    return Color(TerminalColour.parse(palette.colours[role]).downgrade(system).get_truecolor().hex)


@pytest.mark.parametrize("blindness", [None, "protan", "deutan", "tritan"])
@pytest.mark.parametrize("depth", ["truecolor", "256"])
@pytest.mark.parametrize("dark", [True, False])
def test_rules_and_cells_differ_in_colour(dark, depth, blindness):
    palette = palette_for(dark, depth)
    rules = [shown(palette, series_role(rule)) for rule in RULES]
    cliff = shown(palette, "chasm").mix(
        shown(palette, "cliff"), 0.25, space="srgb"
    )  # as ░ covers it
    cells = [cliff, *(shown(palette, role) for role in ("start", "goal", "agent"))]
    for group in (rules, cells):
        seen = [colour.filter(blindness) if blindness else colour for colour in group]
        assert (
            min(one.delta_e(other, method="2000") for one, other in combinations(seen, 2)) > CLEARLY
        )
    assert min(colour.contrast(shown(palette, "page")) for colour in rules) > 3


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (3, 1), (6, 2), (9, 3), (17, 6)])
def test_cells_and_rules_differ_with_no_colour_at_all(size):
    palette, cells = palette_for(True, None), [*((kind, PLAIN) for kind in ".SGC#H"), (".", AGENT)]
    drawn = [draw_cell(palette, size, kind, "page", 8, None, mark) for kind, mark in cells]
    texts = {"".join(part.text for line in lines for part in line) for lines in drawn}
    assert len(texts) == len(cells)
    assert len({shape(rule) for rule in RULES}) == len(RULES)
