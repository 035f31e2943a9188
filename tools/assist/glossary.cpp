// Describes the keywords, the options and the built-in functions.
#include "tools/assist/glossary.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "compiler/check/builtins.h"

namespace tare::assist {
namespace {

constexpr auto kWordHelp = std::to_array<WordHelp>({
    {WordUse::Declaration, "let", "let budget = 4 * cost",
     "Gives a name to the value of a formula."},
    {WordUse::Declaration, "param", "param size: int (range: 1..12) = 4",
     "A constant that can be changed from outside, to try another value. In a table, there is one "
     "for each row."},
    {WordUse::Declaration, "table", "table units from \"units.csv\" { key id, hp: number }",
     "Rows and columns: read from a file, written in place, or made with `for`."},
    {WordUse::Declaration, "check", "check \"cheap\" for u in units: u.cost < 500",
     "Something that must be true. The run fails if it is not."},
    {WordUse::Declaration, "warn", "warn \"cheap\" for u in units: u.cost < 500",
     "Something that should be true. It is reported, but never fails the run."},
    {WordUse::Declaration, "show", "show units (sort: -hp, top: 5)",
     "Prints a formula or a table when the file is run."},
    {WordUse::Declaration, "plot", "plot units (x: hp, y: cost)", "Draws a chart of a table."},
    {WordUse::Declaration, "fn", "fn twice(x) = 2 * x",
     "A formula with inputs, to use in many places."},
    {WordUse::Declaration, "measure", "measure gold",
     "Something that numbers count. Numbers in different measures cannot be mixed up."},
    {WordUse::Declaration, "unit", "unit chief in units like ogre { hp = base.hp * 2 }",
     "Adds one row to a table."},
    {WordUse::Declaration, "import", "import \"measures.tare\"",
     "Adds the names of another file, or of a module such as `std.combat`."},
    {WordUse::Declaration, "fit", "fit rate for u in units: rate * u.hp == u.cost",
     "Finds the params that make the equations hold as nearly as they can."},
    {WordUse::Declaration, "sim", "sim duel(a, b) { start { ... } step { ... } until ... }",
     "Repeats a step with luck in it. Run it with `trials`, `outcomes` or `trace`."},
    {WordUse::Declaration, "scenario", "scenario hard { bounty -= 2 }",
     "Names a set of changes to params and cells. Choose it with `--scenario`."},
    {WordUse::Value, "if", "if hp > 100 then \"tough\" else \"frail\"",
     "Picks one of two values by a condition."},
    {WordUse::Value, "match", "match race { \"orc\" => 2, else => 1 }",
     "Picks a value by a piece of text."},
    {WordUse::Value, "not", "not flying", "True where the condition is false."},
    {WordUse::Value, "true", "true", "Yes."},
    {WordUse::Value, "false", "false", "No."},
    {WordUse::Value, "none", "none",
     "A missing value, which is not the same as 0. Test for it with `present`."},
    {WordUse::Value, "pi", "pi", "Half a turn in radians: about 3.14159."},
    {WordUse::Value, "inf", "inf", "Infinity. It fits every measure."},
    {WordUse::Operator, "and", "hp > 0 and cost > 0", "True if both sides are."},
    {WordUse::Operator, "or", "flying or ranged", "True if either side is."},
    {WordUse::Operator, "for", "sum(u.hp for u in units)",
     "Goes through each row of a table, or each item of a list."},
    {WordUse::Operator, "in", "race in [\"orc\", \"elf\"]",
     "Whether a list holds a value. After `for` or `unit`, it names the list or table."},
    {WordUse::Operator, "where", "for u in units where u.hp > 100",
     "Keeps only the rows for which the condition is true."},
    {WordUse::Operator, "between", "hp between 50 and 100",
     "Whether a value is in a range. Both ends count."},
    {WordUse::Operator, "within", "cost within 10% of price",
     "Whether a value is at most that far from another."},
    {WordUse::Operator, "of", "cost within 10% of price",
     "Completes `within`, and types such as `list of text`."},
    {WordUse::Operator, "then", "if flying then 2 else 1",
     "The value where the condition of the `if` is true."},
    {WordUse::Operator, "else", "if flying then 2 else 1",
     "The value in every other case. After a check, what to say about a failure."},
    {WordUse::Operator, "per", "gold per hp", "Divides one measure by another."},
    {WordUse::Operator, "except", "except \"ogre\" because \"it is a boss\"",
     "Excuses some rows from a check."},
    {WordUse::Operator, "because", "except \"ogre\" because \"it is a boss\"",
     "The reason for an exception."},
    {WordUse::Type, "number", "weight: number", "A number with no measure."},
    {WordUse::Type, "int", "level: int",
     "A number that must be whole. With a measure it is written `int of hp`."},
    {WordUse::Type, "percent", "crit: percent", "A number shown in hundredths: `15%` is 0.15."},
    {WordUse::Type, "text", "name: text", "Any text."},
    {WordUse::Type, "bool", "flying: bool", "True or false."},
    {WordUse::Type, "dice", "damage: dice", "Dice with a bonus, such as `2d6 + 3`."},
    {WordUse::Type, "one of", "rarity: one of [\"common\", \"rare\"]",
     "One of the listed texts, ordered as listed."},
    {WordUse::Type, "list of", "tags: list of text", "Any number of values of one type."},
    {WordUse::Type, "row of", "rider: row of units", "A row of a table. A cell gives its key."},
    {WordUse::Measure, "s", "1.5 s", "Seconds."},
    {WordUse::Measure, "ms", "250 ms", "Milliseconds."},
    {WordUse::Measure, "min", "2 min", "Minutes."},
    {WordUse::Measure, "h", "1 h", "Hours."},
    {WordUse::Other, "self", "previous(self)", "The row whose column is being worked out."},
    {WordUse::Other, "base", "hp = base.hp * 2", "The row after `like`."},
    {WordUse::Other, "like", "unit chief in units like ogre { ... }",
     "Starts a `unit` from another row."},
    {WordUse::Other, "key", "key id", "Marks a column that tells the rows apart."},
    {WordUse::Other, "from", "table units from \"units.csv\" { ... }",
     "The file that holds a table's rows, or a param's value."},
    {WordUse::Other, "return", "return hp * 2", "The result of a function, after its `let`s."},
    {WordUse::Other, "start", "start { hp = 100 }",
     "What a `sim` keeps track of, with its first values."},
    {WordUse::Other, "step", "step { hp -= roll(1d6) }", "What happens in each round of a `sim`."},
    {WordUse::Other, "until", "until hp <= 0", "When a `sim` stops."},
    {WordUse::Other, "end", "end { won = hp > 0 }",
     "More results, worked out once a `sim` has stopped."},
    {WordUse::Other, "steps", "until steps >= 10", "How many steps the `sim` has finished."},
    {WordUse::Other, "??", "shield ?? 0",
     "The value on the right, where the one on the left is missing."},
    {WordUse::Other, "?", "shield: number?", "The value may be missing, as in a blank cell."},
    {WordUse::Other, "..", "1..10",
     "The whole numbers from one to the other. In `range:`, the lowest and highest value."},
    {WordUse::Other, "^", "level ^ 2", "To the power of."},
    {WordUse::Other, "->", "fn hits(target) -> int", "The type of a function's result."},
    {WordUse::Other, "=>", "\"orc\" => 2", "What this case of a `match` gives."},
});

constexpr auto kOptionHelp = std::to_array<OptionHelp>({
    {"computed", "from", "from: \"Cost\"",
     "The column in the file where a typed value overrides the formula."},
    {"column", "from", "from: \"Gold Cost\"",
     "The column's header in the file, or its place counting from 1."},
    {"column", "default", "default: 0",
     "The value of a blank cell, and of every cell if the file lacks the column."},
    {"column", "scale", "scale: 1%", "Multiplies what is read."},
    {"column computed param let", "range", "range: 1..999",
     "The lowest and highest value. Any other is an error."},
    {"column computed param", "step", "step: 5", "The size of a sensible change."},
    {"column computed param let", "decimals", "decimals: 1",
     "How many decimals to show. The value itself is not rounded."},
    {"column computed param", "label", "label: \"Hit points\"",
     "What patch notes for players call it."},
    {"column computed", "better", "better: \"higher\"", "Which way helps the player.",
     "\"higher\" \"lower\""},
    {"from source", "sheet", "sheet: \"Units\"", "The sheet of a workbook or a CastleDB file."},
    {"from", "table", "table: \"Ranged\"", "An Excel table or a named range."},
    {"source", "cell", "cell: \"B7\"", "The cell that holds the value."},
    {"source", "path", "path: \"setup.players\"", "The field that holds the value."},
    {"from", "cells", "cells: \"A5:F15\"", "Reads only this part of the sheet or file."},
    {"from", "header", "header: 3", "The header's row, several rows as in `1..2`, or `none`.",
     "none"},
    {"from", "skip", "skip: 1", "How many rows just under the header are not data."},
    {"from", "comment", "comment: \"#\"", "Leaves out rows whose first cell starts with this."},
    {"from source", "missing", "missing: [\"-\", \"n/a\"]", "Cells that count as blank."},
    {"from", "transpose", "transpose: true",
     "The names run down the side, and each column of the file is a row.", "true false"},
    {"from", "grid", "grid: true",
     "Each inner cell of a matrix is a row, with `$row`, `$column` and `$value`.", "true false"},
    {"from", "path", "path: \"data.units\"",
     "Where a JSON, YAML, TOML or XML file keeps its records."},
    {"from source", "separator", "separator: \";\"", "What stands between cells.",
     "\",\" \";\" \"tab\""},
    {"from source", "decimal", "decimal: \",\"", "The decimal mark.", "\".\" \",\""},
    {"from source", "encoding", "encoding: \"shift_jis\"", "How the file stores its letters."},
    {"from source", "format", "format: \"tsv\"", "The file's format, named by its usual ending.",
     "\"csv\" \"tsv\" \"txt\" \"xlsx\" \"xlsm\" \"ods\" \"slk\" \"json\" \"jsonl\" \"ndjson\" "
     "\"yaml\" "
     "\"yml\" \"asset\" \"prefab\" \"toml\" \"xml\" \"tres\" \"cdb\""},
    {"show", "columns", "columns: [hp, cost]", "Shows only these columns, after the key."},
    {"plot", "x", "x: hp", "What goes along the bottom. Without it, the key."},
    {"plot", "y", "y: cost", "The numbers to draw: one column, or a list of them."},
    {"plot", "color", "color: race", "Gives each value its own colour."},
    {"plot", "band", "band: [low, high]", "Shades between two columns, around the line."},
    {"plot", "panel", "panel: class", "Gives each value its own chart, all to one scale."},
    {"plot", "log", "log: \"y\"", "Makes each step of an axis ten times the last.",
     "\"x\" \"y\" \"both\""},
    {"plot", "title", "title: \"Cost against health\"", "The heading."},
    {"plot", "kind", "kind: \"bar\"", "The kind of chart. Without it, one is guessed.",
     "\"scatter\" \"line\" \"bar\" \"heatmap\" \"histogram\""},
    {"show plot", "where", "where: cost > 50", "Keeps only these rows."},
    {"show plot", "sort", "sort: -cost",
     "Orders the rows from the least, or with `-` from the greatest."},
    {"show plot", "top", "top: 10", "Keeps only the first rows."},
    {"fit", "loss", "loss: \"relative\"", "How the errors of the equations are counted.",
     "\"squared\" \"relative\" \"ratio\" \"absolute\""},
    {"until", "limit", "limit: 1_000", "The most steps that one run may take."},
});

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

}  // namespace

bool OptionHelp::belongs_to(std::string_view owner) const {
  return std::ranges::count(words_of(owners), owner) > 0;
}

std::vector<std::string> OptionHelp::value_list() const { return words_of(values); }

std::span<const WordHelp> word_help() { return kWordHelp; }

std::span<const OptionHelp> option_help() { return kOptionHelp; }

std::string module_summary(std::string_view text) {
  return text.starts_with("# ") ? std::string(text.substr(2, text.find('\n') - 2)) : "";
}

std::span<const BuiltinHelp> builtin_help() {
  static const std::vector<BuiltinHelp> all = [] {
    std::vector<BuiltinHelp> made;
    for (const check::Builtin& one : check::builtins()) {
      made.push_back({std::string(one.name), fmt::format("{}({})", one.name, one.inputs),
                      std::string(one.help)});
    }

    return made;
  }();
  return all;
}

}  // namespace tare::assist
