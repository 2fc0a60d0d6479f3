"""The guide's figures are what its commands draw today. `python -m tests.figures` renews them."""

import re

from tests.figures import DATA, FIGURES, PAGES, datasets, draw


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_the_data_is_what_the_seed_gives():
    assert datasets().items() <= contents(DATA).items()


def test_the_figures_are_fresh(tmp_path):
    draw(tmp_path)
    assert contents(tmp_path) == contents(FIGURES)


def test_every_figure_is_shown():
    shown = (re.findall(r"\]\(figures/(.*?)\)", page.read_text("utf-8")) for page in PAGES)
    assert set().union(*shown) == contents(FIGURES).keys()
