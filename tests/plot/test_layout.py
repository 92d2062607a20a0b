"""Nothing is cut off or written over, whatever is asked of whichever survey."""

from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import unseen
from tests.plot.cases import QUESTIONS, simulated, survey
from unseen import bounds
from unseen.plot import painter_of
from unseen.plot.canvas.sheet import Sheet


def faults(subject, narrow=False):
    sheet = Sheet(Figure(layout="constrained"), narrow=narrow)
    sheet.paint(painter_of(subject))
    return faults_in(sheet.figure)


def faults_in(figure):
    """Texts that leave the figure or touch each other, as they are really drawn."""
    canvas, boxes = FigureCanvasAgg(figure), {}
    canvas.draw()
    for text in figure.findobj(Text):

        def record(renderer, text=text):
            if text.get_visible() and text.get_text().strip():
                boxes[text] = text.get_window_extent(renderer).padded(-1)

        text.draw = record
    figure.set_layout_engine("none")
    canvas.draw()
    assert boxes
    cut = [
        text.get_text()
        for text, box in boxes.items()
        if not all(figure.bbox.contains(*corner) for corner in box.get_points())
    ]
    touching = [
        (a.get_text(), b.get_text())
        for a, b in combinations(boxes, 2)
        if boxes[a].overlaps(boxes[b])
    ]
    return cut + touching


def test_the_check_finds_both_faults():
    figure = Figure()
    for x, words in ((0.5, "one"), (0.51, "two"), (0.99, "three")):
        figure.text(x, 0.5, words)
    assert faults_in(figure) == ["three", ("one", "two")]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("kind", ["seven", "crowd", "odd", "empty"])
def test_every_question(kind, question):
    assert faults(QUESTIONS[question](survey(kind))) == []


@pytest.mark.parametrize(
    ("kind", "question", "options"),
    [
        ("thirty", "new_species", {}),
        ("thirty", "effort", {}),
        ("thirty", "compare", {"pairs": True}),
        ("reads", "describe", {}),
        ("reads", "new_species", {"extra": "100x"}),
        ("one", "new_species", {"extra": 0}),
        ("one", "new_species", {"method": "all"}),
        ("one", "richness", {"method": "all"}),
        ("one", "effort", {"coverage": [0.99, 1], "new_species": 20, "so_far": "2 years"}),
        ("one", "effort", {"fraction": 0.95}),
        ("one", "curve", {"times": 3}),
        ("one", "new_rare_species", {"times": [1, 2], "at_most": 3, "extra": [500, 5000]}),
        ("seven", "curve", {"q": [0, 1, 2], "base": "coverage", "points": 6}),
        ("seven", "compare", {"q": [0, 1]}),
        ("seven", "diversity", {"profile": True}),
        ("seven", "diversity", {"index": "simpson"}),
        ("seven", "diversity", {"size": [2, 5, 10, 30]}),
        ("seven", "coverage", {"method": ["mixture", "chao"], "extra": 10}),
        ("odd", "diversity", {"profile": True}),
        ("names", "shared_species", {}),
        ("odd", "compare", {"pairs": True}),
    ],
)
def test_options(kind, question, options):
    assert faults(getattr(unseen, question)(survey(kind), **options)) == []


@pytest.mark.parametrize("question", ["effort", "backtest", "describe"])
def test_at_the_width_of_a_phone(question):
    assert faults(QUESTIONS[question](survey("odd")), narrow=True) == []


@pytest.mark.parametrize("letter", ["W", "Ж", "i"])
def test_a_legend_fits_however_wide_its_letters(letter):
    assert faults(unseen.new_species(simulated([f"{letter * 14}{n}" for n in range(8)]))) == []


@pytest.mark.parametrize("name", bounds.BUNDLED)
def test_models(name):
    model = bounds.load_model(name, steps=50, samples=1000)
    assert faults(model.run()) == faults(model, narrow=True) == []
