"""The parts of the shop's page, and what a designer does with them."""

from browser import ENTER, SELECT_ALL
from serving import eventually

PRICE = '[data-cell="units.footman.price"]'
HP = '[data-cell="units.footman.hp"]'
FAIR = '[data-check="fair"]'
SLIDER = 'input[data-slider="rate"]'
BANNER = "[data-problem]"
ARGUMENTS = "[data-arguments]"


def shows(page, selector, text):
    eventually(lambda: page.text(selector), text)


def mentions(page, selector, text):
    eventually(lambda: text if text in page.text(selector) else page.text(selector), text)


def edit(page, cell, text, ending=ENTER):
    page.click(cell)
    page.press("input:focus", SELECT_ALL + text + ending)
