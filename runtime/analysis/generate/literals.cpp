// Writes values, new rows, and the ways to a row by its key.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/generate/module.h"
#include "support/values/dice.h"
#include "support/values/dice_totals.h"

namespace tare::generate {
namespace {

// Whether a game can write it as it is, and find its row.
bool is_plain_key(const Value& key) {
  if (!key.is<double>()) return true;
  const double number = key.as<double>();
  if (number == std::floor(number)) return std::fabs(number) < 1e9;
  return std::fabs(number) > 1e-6 && std::fabs(number) < 1e6 &&
         std::stod(fmt::format("{:.11e}", number)) == number;
}

}  // namespace

std::string Module::dice_literal(const Dice& dice, Place place) {
  const auto number = [&](double value) {
    return language.number(value, place.is_data && !language.has("numbers_need_point"));
  };
  const std::string dice_type = global("Dice", place);
  if (!is_compound(dice))
    return helpers.use("dice",
                       {number(dice.count), number(dice.sides), number(dice.bonus), dice_type});
  const DiceTerms terms = terms_of(dice);
  const DiceSummary summary = summary_of(terms);
  const Totals totals = totals_of(terms);
  List odds = {summary.mean, summary.variance, summary.least, summary.greatest,
               static_cast<double>(totals.least)};
  odds.insert(odds.end(), totals.chances.begin(), totals.chances.end());
  return helpers.use("mixed_dice",
                     {number(0), number(-1), number(dice.bonus), text(terms_text(terms)),
                      literal(odds, Type::list(Type::number()), place), dice_type});
}

std::string Module::literal(const Value& value, const Type& of, Place place) {
  if (value.is<Missing>()) return none(of);
  if (value.is<bool>()) return value.as<bool>() ? "true" : "false";
  if (value.is<Dice>()) return dice_literal(value.as<Dice>(), place);
  if (of.is(TypeKind::Row)) return row_at(of.table, static_cast<size_t>(value.as<double>()), place);
  if (value.is<double>())
    return language.number(value.as<double>(),
                           place.is_data && !language.has("numbers_need_point"));
  if (value.is<List>()) {
    Pieces items;
    for (const Value& item : value.as<List>()) {
      const bool is_boxed = item.is<Missing>() && language.has("boxed");
      if (is_boxed) helpers.use("boxed", {""});
      items.push_back(is_boxed ? language["boxed_none"] : literal(item, of.item(), place));
    }
    const std::string item_type = type(of.item(), place);
    return items.empty() ? language.fill("empty", {item_type})
                         : language.fill("list", {joined(items, ", "), item_type});
  }
  const std::string& words = value.as<std::string>();
  if (!of.is(TypeKind::Choice) || !language.has("choice"))
    return place.is_data && words.find('\0') == std::string::npos ? language.text(words)
                                                                  : text(words);
  ChoiceType& one_of = choice(of);
  one_of.is_used = true;
  return language.fill(
      "choice", {global(one_of.name, place),
                 one_of.members[std::ranges::find(one_of.values, words) - one_of.values.begin()]});
}

std::string Module::stand_in(const Type& of, Place place) {
  if (of.optional) return none(of);
  switch (of.kind) {
    case TypeKind::Bool:
      return "false";
    case TypeKind::Text:
      return text("");
    case TypeKind::Choice:
      return literal(of.names->front(), of, place);
    case TypeKind::Dice:
      return literal(Dice{}, of, place);
    case TypeKind::List:
      return literal(List{}, of, place);
    case TypeKind::Row:
      break;
    default:
      return language["nan"];
  }
  if (!program.data().is_listed_by_code(of.table) && program.data().row_count(of.table) > 0)
    return language.fill("at", {rows(of.table, place), "1"});
  if (std::ranges::count(standing_in_, of.table) > 0) return none(of);
  standing_in_.push_back(of.table);
  Cells cells;
  for (int column = 0; column < std::ssize(model.tables[of.table].columns); ++column) {
    if (program.uses({of.table, column}))
      cells.emplace_back(column, stand_in(program.data().field_type({of.table, column}), place));
  }
  standing_in_.pop_back();
  return language.fill_or_keep(
      "kept_row", {new_row(of.table, cells, place), global(table(of.table).name, place)});
}

std::string Module::new_row(int index, const Cells& cells, Place place) {
  const TableNames& names = table(index);
  Pieces written;
  for (const auto& [column, value] : cells) {
    if (value == none(model[{index, column}].type) && !language.has("cells_go_by_place")) continue;
    written.push_back(language.fill("row_cell", {field_key(names.fields[column]), value}));
  }
  return language.fill(
      "new_row", {global(names.row_type, place), joined(written, ", "), global(names.make, place)});
}

std::vector<Type> Module::key_types(int index) const {
  std::vector<Type> types;
  for (const ExprPtr& key : index_keys(model, model.tables[index].self)) types.push_back(key->type);
  return types;
}

std::string Module::index_key(const std::string& value, const Type& of, bool is_whole) {
  const std::string key =
      of.is(TypeKind::Number) && !is_whole ? helpers.call("key_of", {value}) : value;
  const std::string entry = fmt::format("key.{}", kind_name(of));
  return language.has(entry) ? helpers.use(entry, {key}) : key;
}

std::string Module::key_tuple(const Pieces& keys) const {
  return keys.size() == 1 ? keys.front() : language.fill("key_tuple", {joined(keys, ", ")});
}

std::string Module::find(int index, const Pieces& keys, Place place) const {
  std::string within = global(table(index).name, place);
  if (language.has("key_tuple")) return language.fill("find", {within, key_tuple(keys)});
  for (size_t at = 0; at + 1 < keys.size(); ++at)
    within = language.fill("step", {within, keys[at]});
  return language.fill("find", {within, keys.back()});
}

std::string Module::row_at(int index, size_t position, Place place) {
  const List& values = program.data().keys(index)[position - 1].as<List>();
  if (place.is_outside && !std::ranges::all_of(values, is_plain_key))
    return language.fill("at", {rows(index, place), std::to_string(position)});
  const std::vector<Type> types = key_types(index);
  Pieces keys;
  for (size_t at = 0; at < values.size(); ++at) {
    const bool is_plain_number = values[at].is<double>() && is_plain_key(values[at]);
    keys.push_back(is_plain_number ? language.number(values[at].as<double>(), true)
                                   : index_key(literal(values[at], types[at],
                                                       {place.table, place.is_outside, true}),
                                               types[at], false));
  }
  if (language.has("key_tuple")) keys = {key_tuple(keys)};
  std::string row = global(table(index).name, place);
  for (const std::string& key : keys) row += '[' + key + ']';
  return row;
}

}  // namespace tare::generate
