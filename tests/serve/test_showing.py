"""What the live page and the report both have to say, and how their scripts write numbers."""

import subprocess

import pytest
from serving import TARE, UNITS
from using import ARGUMENTS, mentions, shows


@pytest.fixture(params=["serve", "report"])
def open_shop(request, tab, serve, shop):
    def open_with(*options):
        if request.param == "serve":
            tab.open(serve(*options).address)
        else:
            words = [TARE, "report", "shop.tare", "-o", "page.html", *options]
            subprocess.run(words, cwd=shop, check=True)
            tab.open((shop / "page.html").as_uri())

    return open_with


def test_other_data_and_another_seed_are_named(tab, open_shop, shop):
    (shop / "new units.csv").write_text(UNITS)
    open_shop("--data", "units=new units.csv", "--seed", "7", "--set", "rate=3")
    mentions(tab, "header", "--data units=new units.csv --seed 7")
    shows(tab, ARGUMENTS, "--data 'units=new units.csv' --seed 7 --set rate=3")


def test_a_row_that_is_left_out_is_named(tab, open_shop, shop):
    (shop / "units.csv").write_text(UNITS + "Total,254,500\n")
    open_shop()
    mentions(tab, "[data-notes]", "units leaves out the row Total")
    mentions(tab, "[data-notes]", "units.csv:4")


def test_no_two_series_look_alike(tab, open_shop, shop):
    columns = ", ".join(f"c{at} = n * {at}" for at in range(20))
    names = ", ".join(f"c{at}" for at in range(20))
    rules = f"table t for n in 1..3 {{ {columns} }}\nplot t (x: n, y: [{names}])\n"
    (shop / "shop.tare").write_text(rules)
    open_shop()
    series = tab.run("return Chart.getChart(document.querySelector('canvas')).config.data.datasets"
                     ".map((one) => [one.borderColor, `${one.pointStyle} ${one.borderDash}`])")
    assert len({color for color, _ in series}) == len({shape for _, shape in series}) == 20


def test_only_certainty_looks_certain(tab, open_shop, shop):
    (shop / "shop.tare").write_text(
        "table odds for a in 1..2 for b in 1..2 {\n"
        "  win = [100%, 99.99756%, 0.00001234%, 0%][2 * a + b - 2]\n"
        "}\n"
    )
    open_shop()
    cells = tab.text(".heatmap tbody").split()
    assert sorted(cell for cell in cells if "%" in cell) == sorted(
        ["100%", "99.998%", "0.0000123%", "0%"]
    )
    texts = "return arguments[0].map(([number, percent]) => numberText(number, percent, 3))"
    numbers = [[1 - 1e-9, True], [1.00002, True], [0.99996, False], [1e-20, False], [0.12345, True]]
    assert tab.run(texts, numbers) == ["99.9999999%", "100.002%", "0.99996", "1e-20", "12.3%"]
