"""Reading lesson files, marking answers, and the glossary."""

import pytest

from tests.support.lessons import lesson_from
from tui_rl.lessons.glossary import entries_for, glossary, look_up, search
from tui_rl.lessons.marking import Key
from tui_rl.lessons.reader import FOLDER, course, read_lesson
from tui_rl.lessons.staging import stage
from tui_rl.lessons.text import plain, terms_in
from tui_rl.lessons.text_reader import read_markdown

OWN = """version = 1
title = "Mine [b]"
[[page]]
title = "First"
world = "cliff"
step = 3
text = "At {next_state:cell}, Q* and V* [red]\\u001b[2J"
[page.question]
ask = "New?"
answer = "new"
"""


def text_of(folder, version, text):
    lesson = lesson_from(folder, f"version = {version}\n[[page]]\ntitle = 'A'\ntext = '''{text}'''")
    return stage(lesson.pages[0]).text


def outline(text):
    return [(block.kind, " " * block.indent + block.marker + plain((block,))) for block in text]


def test_markdown_gives_paragraphs_lists_and_formulas(tmp_path):
    text = "One\nline.\n\n- a\n  1. b\n  1. c\n- d\n\n```\nQ  ← {alpha}\n```\nSo:\n\n    x * y * z"
    assert outline(text_of(tmp_path, 2, text)) == [
        ("paragraph", "One line."),
        ("item", "• a"),
        ("item", "  1. b"),
        ("item", "  2. c"),
        ("item", "• d"),
        ("formula", "Q  ← 0.1"),
        ("paragraph", "So:"),
        ("formula", "x * y * z"),
    ]


def test_stars_mark_words_but_not_the_products_in_a_figure(tmp_path):
    (block,) = text_of(tmp_path, 2, "**A** *b* `c` {2*3*4} Q* V*")
    marked = [(span.text, span.style) for span in block.spans if span.style != "plain"]
    assert marked == [("A", "bold"), ("b", "term"), ("c", "code"), ("24", "figure")]
    assert block.spans[-1].text == " Q* V*"


def test_html_links_and_headings_stay_text(tmp_path):
    text = "# <b>x</b> [a](http://b) &amp; ![c](d)"
    assert outline(text_of(tmp_path, 2, text)) == [("paragraph", text)]


def test_a_version_1_text_is_still_one_paragraph(tmp_path):
    text = text_of(tmp_path, 1, "The *target* is R\n- Q.\n\n    `x` _y_")
    assert outline(text) == [("paragraph", "The target is R - Q. `x` _y_")]
    assert terms_in(text) == ["target"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_doubled_brace_is_a_brace(tmp_path, version):
    text = text_of(tmp_path, version, "A = {{up, down}}, α = {{{alpha}}}")
    assert plain(text) == "A = {up, down}, α = {0.1}"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('answer = "new"', 'answer = "nwe"', "line 10, column 1: unknown name 'nwe'"),
        (
            'answer = "new"',
            'answer = "path(2, 1)"',
            "line 4, column 1: on this page, there is no agent 2",
        ),
        ('"new"', "\"__import__('os')\"", "cannot be used"),
        ("step = 3", 'until = "reward > 5"', "does not come true"),
        (
            "step = 3",
            'show = ["grid", "curves"]',
            "line 6, column 1: show panes from one of these groups",
        ),
        ("step = 3", "stpe = 3", "line 6, column 1: unknown key 'stpe'. Did you mean step?"),
        ("step = 3", 'step = 3\nclaims = ["goal"]', "the claim `goal` does not hold"),
        (":cell}", ":cell", "line 7, column 1: a brace has no partner"),
        ("version = 1", "version = 3", "Upgrade tui-rl"),
        ("step = 3", 'hide = ["arrows"]', "line 6, column 1: `hide` needs `version = 2`"),
    ],
)
def test_a_mistake_in_a_lesson_is_reported_before_it_starts(refusal, tmp_path, old, new, message):
    (tmp_path / "own.toml").write_text(OWN.replace(old, new))
    assert message in refusal("learn", tmp_path / "own.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("step = 3", 'hide = ["arows"]', "unknown part 'arows'. Did you mean arrows?"),
        ("step = 3", 'drive = "yes"', "drive must be true or false"),
        ('"cliff"', '"random-walk"\ndrive = true', "driving needs a map"),
        ('answer = "new"', 'kind = "drive"', "a drive question needs `drive = true`"),
        ("At ", "- - - - ", "lists go at most 3 deep"),
        ("At ", "word " * 600, "text has at most 3,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_version_2_is_reported_too(refusal, tmp_path, old, new, message):
    text = OWN.replace("version = 1", "version = 2").replace(old, new)
    (tmp_path / "own.toml").write_text(text)
    assert message in refusal("learn", tmp_path / "own.toml")


def test_a_return_that_nobody_can_earn_is_refused(refusal, tmp_path):
    # The shortest way along the book's cliff takes 13 steps.
    text = (
        'version = 2\n[[page]]\ntitle = "A"\ntext = ""\nworld = "cliff"\ndrive = true\n'
        'question = { kind = "drive", ask = "Go.", answer = "-13" }'
    )
    assert stage(lesson_from(tmp_path, text).pages[0]).key.answer == -13
    lesson_from(tmp_path, text.replace("-13", "-12"))
    assert "has a return of -12" in refusal("learn", tmp_path / "own.toml")


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("-1,5", True),
        ("−1.5", True),
        ("-1.52", True),
        ("-1.53", True),
        ("-1.6", False),
        ("-2", False),
        ("1.52", False),
    ],
)
def test_typed_answers_are_forgiving_but_not_lax(typed, right):
    key = Key("number", -1.5234, "", None, 0.011, (), (), ())
    assert key.mark(float(typed.replace(",", ".").replace("−", "-")), typed).right == right


@pytest.mark.parametrize(
    ("kind", "shown", "sentence"),
    [
        ("number", "-0.01", "The answer is -0.01."),
        ("cell", "(1,2)", "The answer is (1,2)."),
        ("move", "right", "The answer is to move right."),
        ("choice", "at once", "The answer is: at once."),
        ("choice", "It falls.", "The answer is: It falls."),
        ("drive", "6", "The aim was a return of 6 or more."),
        ("drive", "", "The aim was to finish an episode."),
    ],
)
def test_an_answer_is_told_in_a_sentence(kind, shown, sentence):
    assert Key(kind, 0, shown, None, 0, (), (), ()).sentence == sentence


def texts_of(page):
    yield page.text
    if question := page.question:
        yield from (question.ask, question.hint, question.explain)
        for option in question.options:
            yield from (option.text, option.feedback)


def test_the_glossary_has_every_term_that_the_course_marks():
    lessons = [*course(), *map(read_lesson, FOLDER.glob("practice*.toml"))]
    texts = [text for lesson in lessons for page in lesson.pages for text in texts_of(page)]
    terms = {term for text in texts for term in terms_in(text)}
    assert len(terms) > 20
    assert [term for term in terms if not look_up(term)] == []


def test_no_word_has_two_entries_in_the_glossary():
    spellings = [spelling.lower() for entry in glossary() for spelling in entry.spellings]
    assert [each for each in spellings if spellings.count(each) > 1] == []


def test_the_glossary_finds_a_pages_terms_and_symbols():
    text = read_markdown("Rewards are scaled by α in a *TD error*.")
    assert [entry.name for entry in entries_for([text])] == ["TD error", "reward", "step size"]
    assert search("Gamma")[0].name == "discount"
