"""Times the workbench in headless Chromium: to its first results, and a slider on 10,000 rows."""

import statistics
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from catalog import BENCH

ROWS = 10_000
ROUNDS = 5
MOVES = 50
RULES = """\
param rate (range: 1..100, step: 1) = 2
table units from "units.csv" { key id, hp: int, cost: int, price = rate * hp ^ 0.9 }
let health = rate * sum(units.hp)
check "fair" for u in units: u.cost within 30% of u.price
"""
UNTIL_SHOWN = """
const look = () => document.querySelector(arguments[0])?.textContent === arguments[1];
return new Promise((done) => {
  const watch = new MutationObserver(() => look() && (watch.disconnect(), done()));
  if (look()) done();
  else watch.observe(document.body, { subtree: true, childList: true });
});"""
# From the move to the frame after its results are in the page.
MOVE = f"""
const slider = document.querySelector("[data-slider]");
const start = performance.now();
slider.value = arguments[2];
slider.dispatchEvent(new Event("input"));
return (() => {{ {UNTIL_SHOWN} }})()
  .then(() => new Promise(requestAnimationFrame)).then(() => performance.now() - start);"""


def report(programs: Path, _data: Path) -> bool:
    page = programs.parent / "packages/tare.html"
    if not page.exists():
        print("workbench: left out, since `scripts/package web` has not made it")
        return True
    sys.path.append(str(BENCH.parent / "tests/ports/web"))
    healths = [50 + row * 37 % 400 for row in range(ROWS)]
    with tempfile.TemporaryDirectory() as name:
        rules, units = Path(name, "army.tare"), Path(name, "units.csv")
        rules.write_text(RULES)
        units.write_text("id,hp,cost\n" + "".join(f"u{n},{h},{h}\n" for n, h in enumerate(healths)))
        browser = import_module("browsers").Chromium(Path(name))
        try:

            def first_results(files: list[Path], selector: str, text: str) -> float:
                browser.run("document.getElementById('open')?.click()")
                start = time.perf_counter()
                browser.open(page.as_uri())
                browser.drag_in(*files)
                browser.run(UNTIL_SHOWN, selector, text)
                return time.perf_counter() - start

            workbook = [BENCH.parent / "examples/first_steps/army.xlsx"]
            price, health = '[data-cell="army.knight.price"]', "[data-let=health]"
            small = [first_results(workbook, price, "70.75") for _ in range(ROUNDS)]
            total = sum(healths)
            large = [first_results([rules, units], health, str(2 * total)) for _ in range(ROUNDS)]
            moves = [browser.run(MOVE, health, str(n * total), n) for n in range(3, 3 + MOVES)]
        finally:
            browser.stop()
    print(f"workbench: {page.stat().st_size / 1e6:.1f} MB; medians")
    print(f"  from opening it to a dropped workbook's results  {statistics.median(small):.2f} s")
    print(f"  the same for rules with {ROWS:,} rows              {statistics.median(large):.2f} s")
    print(f"  a slider's move on those rows                    {statistics.median(moves):.0f} ms")
    return True
