// Gathers the items of an aggregate's arguments into what Tare's aggregates take.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "runtime/formulas/translate/functions.h"

namespace tare::formulas {

using Series = Translator::Series;
using Item = Translator::Item;

// Of a range's cells only numbers count.
Item counted_number(Item item);

// `of_cell` is for the cells of ranges, and `of_value` for an argument that is one value.
std::vector<Series> series_of(Translator& in, Arguments given,
                              const std::function<Item(Item)>& of_cell,
                              const std::function<Phrase(const Phrase&)>& of_value);
std::vector<Series> numbers_of(Translator& in, Arguments given);

// `units.hp`, or `r.hp for r in units where ...`.
Phrase list_of_table(const Series& series, bool bracketed);

// The series of an aggregate's arguments, with all single values put together.
struct Gathered {
  std::vector<Series> tables;
  Phrases values;

  explicit Gathered(const std::vector<Series>& all) {
    for (const Series& series : all) {
      for (const auto& [value, condition] : series.items) {
        if (condition.text == "false") continue;
        if (series.clause.empty()) {
          values.push_back(choice(condition, value, blank_phrase()));
        } else {
          tables.push_back(series);
        }
      }
    }
  }

  static bool is_sure(const Phrase& value) {
    return value.sort.gap == Sort::Never || value.sort.gap == Sort::Error;
  }
  bool is_only_sure_values() const {
    return tables.empty() && std::ranges::all_of(values, is_sure);
  }
  bool may_be_empty() const {
    return std::ranges::none_of(
               values, [](const Phrase& value) { return value.sort.gap == Sort::Never; }) &&
           std::ranges::none_of(tables, [](const Series& series) {
             return series.items[0].condition.text == "true" &&
                    series.items[0].value.sort.gap == Sort::Never;
           });
  }

  Phrase list(bool bracketed = false) const {
    Phrases lists;
    for (const Series& series : tables)
      lists.push_back(list_of_table(series, bracketed || tables.size() > 1 || !values.empty()));
    if (!values.empty()) lists.push_back(in_brackets(values));
    if (lists.empty()) throw Untranslatable{"it sums up a range that has no numbers"};
    if (lists.size() == 1) return lists.front();
    const std::string each = fmt::format("x for part in {} for x in part", in_brackets(lists).text);
    return made_of(lists, bracketed ? '[' + each + ']' : each, Sort::Number);
  }

  static Phrase in_brackets(const Phrases& items) {
    Phrase list = call_phrase("", items);
    list.text.front() = '[';
    list.text.back() = ']';
    list.sort.gap = Sort::Never;
    return list;
  }
};

}  // namespace tare::formulas
