"""Bands, logarithmic axes, panels and distributions, as the browser draws them."""

import pytest
from serving import eventually
from using import edit

RULES = """\
param sides = 6
table growth for day in 1..40 for rate in [2, 3] {
  gold = day ^ rate * 100
  low = gold / 2
  high = gold * 2
}
sim flips() {
  start { done = false }
  step { done = chance(50%) }
  until done or steps >= 4
}
plot growth (x: day, y: gold, band: [low, high], log: "y", where: rate == 3, title: "band")
plot growth (x: day, y: gold, panel: rate, kind: "line", title: "panel")
plot dice(2, sides) (title: "dice")
plot outcomes(flips()).steps (title: "runs")
"""

FIGURE = """
const figure = [...document.querySelectorAll("figure")]
  .find((one) => one.firstChild.textContent === arguments[0]);
const chart = Chart.getChart(figure.querySelector("canvas"));
const { x, y } = chart.scales;
const ticks = (scale) => scale.ticks.map(({ label }) => label);
const ink = (across, up) =>
  chart.ctx.getImageData(x.getPixelForValue(across), y.getPixelForValue(up), 1, 1).data[3];
return """


@pytest.fixture
def figure(tab, serve, shop):
    (shop / "shop.tare").write_text(RULES)
    tab.open(serve().address)
    tab.element("figure canvas")
    return lambda title, question: tab.run(FIGURE + question, title)


def test_a_band_is_shaded_on_a_logarithmic_axis(figure):
    gold = 25**3 * 100
    inside, outside = figure("band", f"[ink(25, {gold * 1.6}), ink(25, {gold * 3.5})]")
    assert (inside > 0, outside) == (True, 0)
    assert figure("band", "ticks(y)") == ["10", "100", "1K", "10K", "100K", "1M", "10M"]
    assert figure("band", "ticks(x).slice(-2)") in (["30", "40"], ["35", "40"])
    assert figure("band", "figure.lastChild.innerText") == "Shaded from low to high."


def test_panels_share_their_scales(figure):
    ends = [figure(f"panel (rate: {rate})", "[x.min, x.max, y.min, y.max]") for rate in (2, 3)]
    assert ends[0] == ends[1]
    assert ends[0][3] >= 40**3 * 100


def test_distributions_are_bars_of_chances_that_follow_a_slider(figure, tab):
    bars = "[chart.data.labels, chart.data.datasets[0].data]"
    assert figure("runs", bars) == [["1", "2", "3", "4"], [0.5, 0.25, 0.125, 0.125]]
    assert figure("dice", bars)[1][5] == pytest.approx(1 / 6)
    edit(tab, "[data-knob=sides]", "2")
    eventually(lambda: figure("dice", bars), [["2", "3", "4"], [0.25, 0.5, 0.25]])
