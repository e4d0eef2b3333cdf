"""Where the lines of a lesson's text may break."""

from tui_rl.lessons.text import FIGURE, Block, Span
from tui_rl.paint.palette import palette_for
from tui_rl.ui.panes.rich_text import text_lines


def test_a_setting_stays_on_one_line_at_any_width():
    spans = (Span("This agent explores with ε = "), Span("0.1", FIGURE), Span(" on every step."))
    for width in range(12, 50):
        lines = text_lines(palette_for(), (Block(spans),), width, is_compact=False)
        texts = ["".join(part.text for part in line) for line in lines]
        assert any("ε = 0.1" in text for text in texts)
        assert " ".join(texts) == "This agent explores with ε = 0.1 on every step."
        assert max(map(len, texts)) < width
