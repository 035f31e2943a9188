"""What is generated builds without a warning, gives Tare's answers, and serves a game."""

import shutil
from pathlib import Path

import pytest
from toolchains import (
    CPP,
    CPP_WARNINGS,
    ENDINGS,
    LUAS,
    SOURCE,
    compile_typescript,
    failures,
    generate,
    godot,
    output_of,
    run,
    tare,
)

each_language = pytest.mark.parametrize("language", ENDINGS)


@each_language
def test_every_example_and_every_feature(language):
    files = [*SOURCE.glob("examples/*/*.tare"), *SOURCE.glob("tests/generate/rules/*.tare")]
    files = sorted(file for file in files if file.name != "measures.tare")
    names = [f"{file.parent.name}_{file.stem}" for file in files]
    assert len(names) >= 14
    for file, name in zip(files, names, strict=True):
        generate(file, language, name)
    assert failures(language, names) == []


@each_language
def test_more_than_fits_in_one_function(language):
    rows = "".join(f"unit{i},{i}.25,unit{(i + 7) % 3000}\n" for i in range(3000))
    Path("units.csv").write_text("id,hp,foe\n" + rows)
    lets = "".join(f"let a{i} = a{i - 1} * 1.01 - {i}\n" for i in range(1, 260))
    Path("large.tare").write_text(
        'table units from "units.csv" {\n'
        "  key id, hp: number, foe: row of units, gap = hp - foe.hp }\n"
        "table levels for level in 1..100_000 { xp = level * 50 }\n"
        f"fn many_lets(a0: number) {{\n{lets}return a259\n}}\n"
        f"fn long_sum(x: number) = {' + '.join(f'x * {i}.5' for i in range(400))}\n"
        + "".join(f"fn f{i}(x: number) = x + {i}\n" for i in range(210))
    )
    generate("large.tare", language, "large")
    assert failures(language, ["large"]) == []


GAME = """
param bonus = 1
param top = 2
table units {
  key id
  hp: number
  param tweak = 0
  | id   | hp |
  | rat  | 10 |
  | wolf | 30 |
  power = hp * bonus + tweak
  portion = hp / sum(units.hp)
}
table levels for level in 1..top { xp = 10 * level }
fn edge(a: row of units, b: row of units) = round(a.power / b.power)
fn ratio(a: number, b: number) = min(a / b, 1)
fn area(a: number, b: number) = a * b
fn hp_of(name: text) = units[name].hp
fn blow(u: row of units) =
  if chance(50%) then roll(2d6 + 1) else pick(o.hp for o in units).hp + u.hp
"""
# Each buffs the rat, copies it, adds a bat, lists more levels, draws, and meets three faults.
PLAYED = "41 25 2 0.5 30 3 50 1.6e+19 fault fault fault"
PLAYS = {
    "lua": """
        local rules = dofile("game.lua")
        local rat, wolf = rules.units.rat, rules.units.wolf
        rules.params.bonus, rat.hp, rat.tweak, rules.params.top = 2, 20, 1, 3
        local copy = rules.UnitsRow({ hp = 12 }, rat)
        local said = { rat.power, copy.power, rules.edge(wolf, copy) }
        local bat = rules.add_to_units(rules.UnitsRow{ id = "bat", hp = 50, tweak = 0 })
        rules.list_generated_rows()
        for _, x in ipairs({ rules.units.bat.portion, rules.levels[3].xp,
            rules.blow(rat, function() return 0.1 end),
            rules.blow(rat, function() return 0.5 end) - 20,
            rules.area(4000000000, 4000000000) }) do table.insert(said, x) end
        for at, x in ipairs(said) do said[at] = string.format("%g", x) end
        table.insert(said, pcall(rules.ratio, 0, 0) or "fault")
        table.insert(said, pcall(rules.area, 1e200, 1e200) or "fault")
        table.insert(said, pcall(rules.hp_of, "elf") or "fault")
        print(table.concat(said, " "))
    """,
    "typescript": """
        import * as rules from "./game";
        const rat = rules.units.rat, wolf = rules.units["wolf"];
        rules.params.bonus = 2; rat.hp = 20; rat.tweak = 1; rules.params.top = 3;
        const copy = new rules.UnitsRow({ ...rat, hp: 12 });
        const said: unknown[] = [rat.power, copy.power, rules.edge(wolf, copy)];
        rules.addToUnits(new rules.UnitsRow({ id: "bat", hp: 50, tweak: 0 }));
        rules.listGeneratedRows();
        said.push(rules.units.bat.portion, rules.levels[3].xp, rules.blow(rat, () => 0.1));
        said.push(rules.blow(rat, () => 0.5) - 20, rules.area(4e9, 4e9).toExponential());
        const vast = () => rules.area(1e200, 1e200);
        for (const ask of [() => rules.ratio(0, 0), vast, () => rules.hpOf("elf")]) {
          try { said.push(ask()); } catch (e) { said.push(e instanceof rules.Fault && "fault"); }
        }
        console.log(said.join(" "));
    """,
    "csharp": """
        using System;
        static class Play {
          static string Ask(Func<double> ask) {
            try { return ask().ToString(); } catch (Game.Fault) { return "fault"; }
          }
          static void Main() {
            Game.UnitsRow rat = Game.Units["rat"], wolf = Game.Units["wolf"];
            Game.Params.Bonus = 2; rat.Hp = 20; rat.Tweak = 1; Game.Params.Top = 3;
            var copy = rat.Copy();
            copy.Hp = 12;
            long before = GC.GetAllocatedBytesForCurrentThread();
            double edge = Game.Edge(wolf, copy) + 0 * Game.HpOf("rat");
            if (GC.GetAllocatedBytesForCurrentThread() != before) Console.Write("it allocates ");
            Game.AddToUnits(new Game.UnitsRow { Id = "bat", Hp = 50 });
            Game.ListGeneratedRows();
            Console.WriteLine(string.Join(" ", rat.Power, copy.Power, edge,
              Game.Units["bat"].Portion, Game.Levels[3].Xp, Game.Blow(rat, () => 0.1),
              Game.Blow(rat, () => 0.5) - 20, Game.Area(4e9, 4e9).ToString("g"),
              Ask(() => Game.Area(1e200, 1e200)),
              Ask(() => Game.Ratio(0, 0)), Ask(() => Game.HpOf("elf"))));
          }
        }
    """,
    "cpp": """
        #include "game.h"
        static const char* faulted(double) {
          return std::exchange(game::fault, "").empty() ? "no" : "fault";
        }
        int main() {
          game::UnitsRow* rat = game::units["rat"];
          game::params.bonus = 2; rat->hp = 20; rat->tweak = 1; game::params.top = 3;
          game::UnitsRow copy = *rat;
          copy.hp = 12;
          game::add_to_units({"bat", 50, 0});
          game::list_generated_rows();
          std::printf("%g %g %g %g %g %g %g %g ", rat->power(), copy.power(),
            game::edge(game::units["wolf"], &copy), game::units["bat"]->portion(),
            game::levels[3]->xp(), game::blow(rat, [] { return 0.1; }),
            game::blow(rat, [] { return 0.5; }) - 20, game::area(4e9, 4e9));
          std::printf("%s ", faulted(game::ratio(0, 0)));
          std::printf("%s ", faulted(game::area(1e200, 1e200)));
          std::printf("%s\\n", faulted(game::hp_of("elf")));
        }
    """,
    "gdscript": """
extends SceneTree
class Fixed:
  var share = 0.1
  func randf():
    return share
var rules = load("game.gd").new()
func faulted(_result):
  var said = "fault" if rules.tare.fault != "" else "no"
  rules.tare.fault = ""
  return said
func _init():
  var rat = rules.units.rat
  var random = Fixed.new()
  rules.tare.reports_faults = false
  rules.params.bonus = 2
  rules.params.top = 3
  rat.hp = 20
  rat.tweak = 1
  var copy = rules.new_units_row({"hp": 12}, rat)
  rules.add_to_units(rules.new_units_row({"id": "bat", "hp": 50}))
  rules.list_generated_rows()
  var low = rules.blow(rat, random)
  random.share = 0.5
  prints(rat.power(), copy.power(), rules.edge(rules.units.wolf, copy), rules.units.bat.portion(),
    rules.levels[3].xp(), low, rules.blow(rat, random) - 20,
    str(rules.area(4e9, 4e9) / 1e19, "e+19"), faulted(rules.ratio(0, 0)),
    faulted(rules.area(1e200, 1e200)), faulted(rules.hp_of("elf")))
  rules.free()
""",
}


@each_language
def test_a_game_changes_and_adds_rows_draws_and_meets_faults(language):
    Path("game.tare").write_text(GAME)
    generate("game.tare", language, "game")
    play = Path("play." + ENDINGS[language][1])
    play.write_text(PLAYS[language])
    if language == "lua":
        printed = {output_of(lua, play) for lua in LUAS}
    elif language == "typescript":
        assert compile_typescript(play).stdout == ""
        printed = {output_of("node", "play.js")}
    elif language == "csharp":
        output_of("mcs", play, "game.cs")
        printed = {output_of("mono", "play.exe")}
    elif language == "cpp":
        # A header may be part of many units.
        Path("other.cpp").write_text('#include "game.h"\n')
        output_of(*CPP, *CPP_WARNINGS, play, "other.cpp", "-o", "play")
        printed = {output_of("./play")}
    else:
        printed = {godot("-s", play)}
    assert printed == {PLAYED + "\n"}


@each_language
def test_the_tests_run_alone_and_fail_on_a_port_that_rounds_halves_down(language):
    Path("a.tare").write_text("fn hit(x: number) = round(x)\n")
    code, tests = (Path(name) for name in map("{}.{}".format, ("src/a", "t/b"), ENDINGS[language]))
    code.parent.mkdir()
    tests.parent.mkdir()
    assert tare("generate", "a.tare", "-o", code, "--tests", tests).returncode == 0

    def outcome():
        if language == "lua":
            return run("lua5.4", tests)
        if language == "gdscript":
            return run("godot3-server", "-s", tests)
        if language == "typescript":
            assert compile_typescript(tests).stdout == ""
            return run("node", "t/b.js")
        if language == "csharp":
            output_of("mcs", code, tests, "-out:b.exe")
            return run("mono", "b.exe")
        output_of(*CPP, tests, "-o", "b")
        return run("./b")

    right = outcome()
    assert right.returncode == 0 and "11 of 11 cases passed" in right.stdout
    code.write_text(code.read_text().replace("whole + 0.5", "whole + 0.6"))
    wrong = outcome()
    assert wrong.returncode == 1 and "FAIL hit(2.5)" in wrong.stdout


def test_the_godot_example(folder):
    shutil.copytree(SOURCE / "examples/embed", "embed")
    checked = tare("generate", "embed/balance.tare", "-o", "embed/godot/rules.gd", "--check")
    assert checked.returncode == 0, checked.stderr
    assert godot("--path", folder / "embed/godot").splitlines() == [
        "footman costs 148",
        "archer costs 132",
        "knight costs 320",
        "with twice the health, footman costs 248",
        "once health is dearer, footman costs 248",
        "damage taken: 20",
    ]
