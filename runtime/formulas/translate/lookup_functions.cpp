// Translates the functions that find a row, and those that tell where a cell is.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/formulas/translate/functions.h"

namespace tare::formulas {
namespace {

using Range = Translator::Range;
using Strip = Translator::Strip;
using Results = std::function<Phrase(size_t)>;

struct Search {
  Phrase wanted;
  Range keys;
  // Otherwise it finds the last key that is not above the one wanted.
  bool is_exact = true;
};

bool known_flag(Translator& in, const Node& node) {
  const Phrase flag = in.flag(node);
  if (!flag.constant) throw Untranslatable{"it works out which kind of lookup to make"};
  return *flag.literal<bool>();
}

Search search_of_match(Translator& in, Arguments given) {
  if (given.size() > 2 && in.number(given[2]).text.starts_with('-'))
    throw Untranslatable{"it looks up in falling order"};
  return {in.value(given[0]), in.required_range(given[1]),
          given.size() > 2 && !known_flag(in, given[2])};
}

bool is_match(const Node& node) { return node.is_call("MATCH") && node.operands.size() >= 2; }

// For keys that are not a table's column.
Phrase searched_cell_by_cell(Translator& in, const Search& search, const Results& result) {
  Phrase found = error_phrase();
  const size_t count = in.listed_size(search.keys);
  for (size_t step = 0; step < count; ++step) {
    const size_t at = search.is_exact ? count - 1 - step : step;
    const Phrase key = in.item_of(search.keys, at);
    if (key.sort.kind != search.wanted.sort.kind) continue;
    const Phrase matches = compared(search.wanted, search.is_exact ? "=" : ">=", key);
    if (matches.text != "false") found = choice(matches, result(at), found);
  }
  return found;
}

Phrase searched_row(Translator& in, const Search& search, const Strip& keys) {
  const MappedTable& table = *keys.table;
  const std::string row = in.row_variable();
  Phrase key = in.field_of({row}, table, keys.field);
  const Phrase wanted = key.is(Sort::Number) ? as_number(search.wanted) : search.wanted;
  if (key.is(Sort::Number)) key.sort.gap = Sort::Never;
  if (wanted.constant && wanted.text.find_first_of("*?") != std::string::npos)
    throw Untranslatable{"it looks up with wildcards"};
  const Phrase inside = in.covers(keys, row);
  const bool is_whole = inside.text == "true";
  const Phrase matches = infix(inside, "and", compared(key, search.is_exact ? "=" : "<=", wanted));
  const auto found_by = [&](const std::string& text, const std::string& is_absent) {
    return fails_if(made_of({wanted}, text, Sort::Other), {is_absent, Binds::Not});
  };
  const std::string none_matches =
      fmt::format("not any({} for {} in {})", matches.text, row, table.name);
  const std::string& column = table.fields.at(keys.field).name;
  if (!search.is_exact) {
    return found_by(is_whole ? fmt::format("lookup({}.{}, {})", table.name, column, wanted.text)
                             : fmt::format("argmax({} for {} in {} where {})", key.text, row,
                                           table.name, matches.text),
                    none_matches);
  }
  if (is_whole && table.key == keys.field && key.sort.kind == wanted.sort.kind &&
      (key.is(Sort::Number) || !in.minds_no_case())) {
    return found_by(fmt::format("{}[{}]", table.name, wanted.text),
                    fmt::format("not present(find({}, {}))", table.name, wanted.text));
  }
  const auto first_where = [&](const Phrase& test) {
    return fmt::format("argmin(position({0}) for {0} in {1} where {2})", row, table.name,
                       test.text);
  };
  if (!is_whole || key.sort.kind != wanted.sort.kind)
    return found_by(first_where(matches), none_matches);
  const std::string function =
      in.declare(fmt::format("{}_by_{}", table.name, column), "wanted",
                 first_where(compared(key, "=", {"wanted", Binds::Atom, {key.sort.kind}})));
  return found_by(fmt::format("{}({})", function, wanted.text), none_matches);
}

Phrase looked_up(Translator& in, const Search& search, const Range& results) {
  const std::optional<Strip> keys = in.strip(search.keys);
  const std::optional<Strip> values = in.strip(results);
  if (keys && values && keys->table == values->table && keys->first_line == values->first_line) {
    return in.field_of(searched_row(in, search, *keys), *keys->table, values->field);
  }
  const uint64_t count = uint64_t{results.area.height()} * results.area.width();
  return searched_cell_by_cell(
      in, search, [&](size_t at) { return at < count ? in.item_of(results, at) : error_phrase(); });
}

Range line_of_range(const Range& cells, bool is_column, size_t at) {
  return is_column ? cells.part(0, at, cells.area.height(), 1)
                   : cells.part(at, 0, 1, cells.area.width());
}

template <bool kDown>
Phrase translate_table_lookup(Translator& in, Arguments given) {
  const Range cells = in.required_range(given[1]);
  const Search search{in.value(given[0]), line_of_range(cells, kDown, 0),
                      given.size() > 3 && !known_flag(in, given[3])};
  return picked(in, given[2], kDown ? cells.area.width() : cells.area.height(),
                [&](size_t at) { return looked_up(in, search, line_of_range(cells, kDown, at)); });
}

Phrase translate_lookup(Translator& in, Arguments given) {
  const Range cells = in.required_range(given[1]);
  const bool down = cells.area.height() >= cells.area.width();
  const Range last =
      line_of_range(cells, down, (down ? cells.area.width() : cells.area.height()) - 1);
  return looked_up(in, {in.value(given[0]), line_of_range(cells, down, 0), false},
                   given.size() > 2 ? in.required_range(given[2]) : last);
}

Phrase translate_xlookup(Translator& in, Arguments given) {
  const std::string mode = is_given(given, 4) ? in.number(given[4]).text : "0";
  if (mode != "0" && mode != "-1")
    throw Untranslatable{"Tare has nothing for this kind of `XLOOKUP`"};
  if (is_given(given, 3)) {
    Node plain{NodeKind::Call, "XLOOKUP", 0, {}, {given.begin(), given.end()}};
    plain.operands[3] = {};
    return in.value(Node{NodeKind::Call, "IFNA", 0, {}, {std::move(plain), given[3]}});
  }
  return looked_up(in, {in.value(given[0]), in.required_range(given[1]), mode == "0"},
                   in.required_range(given[2]));
}

// How far a record's position is behind its place in the range; nothing if the table has gaps.
std::optional<double> lead_of(const std::optional<Strip>& cells) {
  if (!cells || cells->first_moves) return {};
  const std::vector<size_t>& lines = cells->table->lines;
  if (lines.back() - lines.front() + 1 != lines.size()) return {};
  return static_cast<double>(lines.front()) - static_cast<double>(cells->first_line);
}

Phrase position_found(Translator& in, const Search& search) {
  const std::optional<Strip> keys = in.strip(search.keys);
  if (const std::optional<double> lead = lead_of(keys))
    return shifted(call_phrase("position", {searched_row(in, search, *keys)}), *lead);
  return searched_cell_by_cell(
      in, search, [](size_t at) { return number_phrase(static_cast<double>(at + 1)); });
}

Phrase item_at(Translator& in, const Range& line, const Node& position) {
  if (is_match(position)) return looked_up(in, search_of_match(in, position.operands), line);
  const std::optional<Strip> cells = in.strip(line);
  const std::optional<double> lead = lead_of(cells);
  const Phrase place = in.number(position);
  if (!lead || place.constant)
    return picked(in, position, line.area.height() * line.area.width(),
                  [&](size_t at) { return in.item_of(line, at); });
  const Phrase record = shifted(call_phrase("floor", {place}), -*lead);
  const std::string& table = cells->table->name;
  const Phrase row = made_of(
      {record}, fmt::format("[{0} for {0} in {1}][{2}]", in.row_variable(), table, record.text),
      Sort::Other);
  return in.field_of(
      fails_if(row,
               {fmt::format("not ({} between 1 and count({}))", record.text, table), Binds::Not}),
      *cells->table, cells->field);
}

Phrase translate_index(Translator& in, Arguments given) {
  const Range cells = in.required_range(given[0]);
  if (given.size() == 2 && cells.area.width() > 1 && cells.area.height() > 1)
    throw Untranslatable{"it takes a whole row from `INDEX`"};
  if (given.size() == 2) return item_at(in, cells, given[1]);
  // Along a table's records it is one lookup, and across its columns a choice.
  const bool down = !in.strip(line_of_range(cells, false, 0)) || cells.area.width() == 1;
  return picked(
      in, given[down ? 2 : 1], down ? cells.area.width() : cells.area.height(),
      [&](size_t at) { return item_at(in, line_of_range(cells, down, at), given[down ? 1 : 2]); });
}

template <bool kRow>
Phrase translate_place(Translator& in, Arguments given) {
  if (given.empty()) return in.own_line(kRow, 0);
  const Range cells = in.required_range(given[0]);
  if ((kRow ? cells.area.height() : cells.area.width()) > 1)
    throw Untranslatable{"it takes the numbers of several rows or columns"};
  const Coordinate& line = kRow ? cells.reference.top : cells.reference.left;
  return line.fixed ? number_phrase(static_cast<double>(line.value + 1))
                    : in.own_line(kRow, line.value);
}

template <bool kRow>
Phrase translate_size(Translator& in, Arguments given) {
  const Range cells = in.required_range(given[0]);
  const Coordinate& first = kRow ? cells.reference.top : cells.reference.left;
  const Coordinate& last = kRow ? cells.reference.bottom : cells.reference.right;
  if (first.fixed && !last.fixed) return in.own_line(kRow, last.value - first.value);
  return number_phrase(static_cast<double>(kRow ? cells.area.height() : cells.area.width()));
}

}  // namespace

Phrase picked(Translator& in, const Node& position, size_t count, const Results& result) {
  constexpr size_t kMostPicks = 60;
  const auto result_at = [&](size_t at) { return at < count ? result(at) : error_phrase(); };
  if (is_match(position)) {
    const Search search = search_of_match(in, position.operands);
    if (!in.strip(search.keys)) return searched_cell_by_cell(in, search, result_at);
  }
  const Phrase place = in.number(position);
  if (const double* known = place.literal<double>()) {
    if (*known < 1 || *known >= static_cast<double>(count) + 1)
      throw Untranslatable{"it picks a place outside its range"};
    return result(static_cast<size_t>(*known) - 1);
  }
  if (count > kMostPicks)
    throw Untranslatable{"it picks from a long range that is not a column of one table"};
  Phrases results;
  for (size_t at = 0; at < count; ++at) results.push_back(result(at));
  const Phrase whole = call_phrase("floor", {place});
  if (std::ranges::all_of(results, [&](const Phrase& one) {
        return one.constant && one.sort == results.front().sort;
      })) {
    const std::string items = call_phrase("", results).text;
    const Phrase item =
        made_of({whole}, fmt::format("[{}][{}]", items.substr(1, items.size() - 2), whole.text),
                results.front().sort.kind);
    return fails_if(item,
                    {fmt::format("not ({} between 1 and {})", whole.text, count), Binds::Not});
  }
  Phrase found = error_phrase();
  for (size_t at = count; at-- > 0;)
    found = choice(compared(whole, "=", number_phrase(static_cast<double>(at + 1))), results[at],
                   found);
  return found;
}

std::span<const SheetFunction> lookup_functions() {
  static constexpr auto kFunctions = std::to_array<SheetFunction>({

      {"VLOOKUP", 3, 4, translate_table_lookup<true>},
      {"HLOOKUP", 3, 4, translate_table_lookup<false>},
      {"LOOKUP", 2, 3, translate_lookup},
      {"XLOOKUP", 3, 5, translate_xlookup},
      {"MATCH", 2, 3,
       [](Translator& in, Arguments given) {
         return position_found(in, search_of_match(in, given));
       }},
      {"INDEX", 2, 3, translate_index},
      {"ROW", 0, 1, translate_place<true>},
      {"COLUMN", 0, 1, translate_place<false>},
      {"ROWS", 1, 1, translate_size<true>},
      {"COLUMNS", 1, 1, translate_size<false>},
  });
  return kFunctions;
}

}  // namespace tare::formulas
