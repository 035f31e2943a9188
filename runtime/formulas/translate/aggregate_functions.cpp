// Translates the functions that sum up ranges.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/formulas/translate/functions.h"
#include "runtime/formulas/translate/gathering.h"

namespace tare::formulas {
namespace {

Phrase total(const std::vector<Series>& all) {
  Gathered parts(all);
  Phrases terms;
  for (const Series& series : parts.tables)
    terms.push_back(call_phrase("sum", {list_of_table(series, false)}));
  parts.tables.clear();
  if (parts.is_only_sure_values()) {
    terms.insert(terms.end(), parts.values.begin(), parts.values.end());
  } else {
    terms.push_back(call_phrase("sum", {parts.list()}));
  }
  Phrase sum = terms.empty() ? number_phrase(0) : terms.front();
  for (size_t at = 1; at < terms.size(); ++at) sum = infix(sum, "+", terms[at]);
  return sum;
}

Phrase count_of(const std::vector<Series>& all) {
  const Gathered parts(all);
  if (parts.is_only_sure_values()) return number_phrase(static_cast<double>(parts.values.size()));
  return {call_phrase("count", {parts.list()}).text};
}

// Of nothing, the spreadsheet's is 0.
Phrase extreme(std::string_view function, const std::vector<Series>& all) {
  const Gathered parts(all);
  if (parts.is_only_sure_values() && parts.values.size() < 2)
    return parts.values.empty() ? number_phrase(0) : parts.values.front();
  if (parts.is_only_sure_values()) return call_phrase(function, parts.values);
  const Phrase found = call_phrase(function, {parts.list()});
  return parts.may_be_empty() ? fallback(found, number_phrase(0)) : found;
}

// Of nothing, it is an error.
Phrase figure(std::string_view function, const std::vector<Series>& all) {
  const Gathered parts(all);
  const Phrase found = call_phrase(function, {parts.list()});
  return parts.may_be_empty() ? fails_if(found, compared(count_of(all), "=", number_phrase(0)))
                              : found;
}

// The spread of a sample, where Tare's is that of all the items.
Phrase sample_variance(const std::vector<Series>& all) {
  return infix(infix(figure("variance", all), "*", count_of(all)), "/",
               infix(count_of(all), "-", number_phrase(1)));
}

// `tests` are ranges with their criteria. Without `values`, each match counts as 1.
std::vector<Series> matching(Translator& in, const Node* values, Arguments tests) {
  std::vector<std::function<Phrase(const Phrase&)>> criteria;
  for (size_t at = 1; at < tests.size(); at += 2) criteria.push_back(criterion(in, tests[at]));
  return {in.series(in.required_range(tests[0]), [&] {
    Item item{values == nullptr ? number_phrase(1) : in.value(*values)};
    for (size_t at = 0; at < criteria.size(); ++at)
      item.condition = infix(item.condition, "and", criteria[at](in.value(tests[2 * at])));
    return counted_number(item);
  })};
}

std::vector<Series> matching_one(Translator& in, Arguments given) {
  return matching(in, &given[is_given(given, 2) ? 2 : 0], given.first(2));
}

std::vector<Series> matching_all(Translator& in, Arguments given) {
  return matching(in, given.data(), given.subspan(1));
}

Phrase translate_countifs(Translator& in, Arguments given) {
  std::vector<Series> all = matching(in, nullptr, given);
  Series& series = all.front();
  if (!series.clause.empty())
    series.items.front().value.text = series.clause.substr(4, series.clause.find(" in ") - 4);
  return count_of(all);
}

Phrase translate_counta(Translator& in, Arguments given) {
  const auto filled = [](const Item& item) {
    const Phrase is_filled =
        item.value.is(Sort::Text)
            ? compared(item.value, "<>", text_phrase(""))
            : (item.value.sort.gap == Sort::BlankCell ? presence(item.value) : bool_phrase(true));
    return Item{number_phrase(1), infix(item.condition, "and", is_filled)};
  };
  const std::vector<Series> all =
      series_of(in, given, filled, [](const Phrase&) { return number_phrase(1); });
  size_t labels = 0;
  for (const Series& series : all) labels += series.labels;
  return labels == 0 ? count_of(all)
                     : infix(count_of(all), "+", number_phrase(static_cast<double>(labels)));
}

Phrase translate_sumproduct(Translator& in, Arguments given) {
  const auto product = [&] {
    Item item;
    for (const Node& factor : given) {
      Phrase value = in.value(factor);
      if (value.sort.is_mixed) value = as_number(value);
      if (!value.is(Sort::Number)) return Item{value, bool_phrase(false)};
      if (value.sort.gap == Sort::Word) value.sort.gap = Sort::BlankCell;
      item.value =
          &factor == given.data() ? as_number(value) : infix(item.value, "*", as_number(value));
    }
    return item;
  };
  const std::optional<Translator::Range> cells = in.range_within(given[0]);
  return total({cells ? in.series(*cells, product) : Series{{product()}}});
}

template <bool kAll>
Phrase translate_connective(Translator& in, Arguments given) {
  const auto flag = [](const Item& item) {
    if (item.value.is(Sort::Text) || item.value.is(Sort::Blank)) return Item{bool_phrase(kAll)};
    return Item{choice(presence(item.value), as_bool(item.value), bool_phrase(kAll)),
                item.condition};
  };
  const Gathered parts(series_of(in, given, flag, as_bool));
  Phrase result = bool_phrase(kAll);
  for (const Phrase& value : parts.values) result = infix(result, kAll ? "and" : "or", value);
  for (const Series& series : parts.tables)
    result = infix(result, kAll ? "and" : "or",
                   call_phrase(kAll ? "all" : "any", {list_of_table(series, false)}, Sort::Bool));
  return result;
}

template <bool kFromTop>
Phrase translate_nth(Translator& in, Arguments given) {
  const std::vector<Series> all = numbers_of(in, given.first(1));
  const Phrase sorted = call_phrase("sort", {Gathered(all).list(true)});
  const Phrase nth = in.number(given[1]);
  const Phrase place =
      kFromTop ? infix(infix(count_of(all), "+", number_phrase(1)), "-", nth) : nth;
  return fails_if(
      made_of({sorted, place}, fmt::format("{}[{}]", sorted.text, place.text), Sort::Number),
      compared(nth, ">", count_of(all)));
}

Phrase translate_rank(Translator& in, Arguments given) {
  const Phrase own = in.number(given[0]);
  const Phrase order = is_given(given, 2) ? in.flag(given[2]) : bool_phrase(false);
  const Phrase list = Gathered(numbers_of(in, given.subspan(1, 1))).list(true);
  return choice(order,
                made_of({own, list},
                        fmt::format("1 + count(x for x in {} where x < {})", list.text,
                                    own.within(Binds::Sum)),
                        Sort::Number, Binds::Sum),
                call_phrase("rank", {own, list}));
}

Phrase translate_percentile(Translator& in, Arguments given) {
  return call_phrase("percentile",
                     {Gathered(numbers_of(in, given.first(1))).list(true), in.number(given[1])});
}

// Tare reads hidden rows as any others, so codes from 101 are those from 1.
Phrase translate_subtotal(Translator& in, Arguments given) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"AVERAGE", "COUNT", "COUNTA", "MAX", "MIN", "PRODUCT",
                                       "STDEV", "STDEVP", "SUM", "VAR", "VARP"});
  const double code = given[0].number > 100 ? given[0].number - 100 : given[0].number;
  if (given[0].kind != NodeKind::Number || code < 1 || code > kNames.size())
    throw Untranslatable{"Tare has nothing for this `SUBTOTAL`"};
  return find_function(aggregate_functions(), kNames[static_cast<size_t>(code) - 1])
      ->translate(in, given.subspan(1));
}

Phrase translate_stdev(Translator& in, Arguments given) {
  return call_phrase("sqrt", {sample_variance(numbers_of(in, given))});
}
Phrase translate_stdevp(Translator& in, Arguments given) {
  return figure("stddev", numbers_of(in, given));
}
Phrase translate_var(Translator& in, Arguments given) {
  return sample_variance(numbers_of(in, given));
}
Phrase translate_varp(Translator& in, Arguments given) {
  return figure("variance", numbers_of(in, given));
}

}  // namespace

std::span<const SheetFunction> aggregate_functions() {
  static constexpr auto kFunctions = std::to_array<SheetFunction>({

      {"SUM", 1, kAnyNumber,
       [](Translator& in, Arguments given) { return total(numbers_of(in, given)); }},
      {"PRODUCT", 1, kAnyNumber,
       [](Translator& in, Arguments given) { return figure("product", numbers_of(in, given)); }},
      {"AVERAGE", 1, kAnyNumber,
       [](Translator& in, Arguments given) { return figure("mean", numbers_of(in, given)); }},
      {"MEDIAN", 1, kAnyNumber,
       [](Translator& in, Arguments given) { return figure("median", numbers_of(in, given)); }},
      {"MIN", 1, kAnyNumber,
       [](Translator& in, Arguments given) { return extreme("min", numbers_of(in, given)); }},
      {"MAX", 1, kAnyNumber,
       [](Translator& in, Arguments given) { return extreme("max", numbers_of(in, given)); }},
      {"COUNT", 1, kAnyNumber,
       [](Translator& in, Arguments given) { return count_of(numbers_of(in, given)); }},
      {"COUNTA", 1, kAnyNumber, translate_counta},
      {"SUMIF", 2, 3,
       [](Translator& in, Arguments given) { return total(matching_one(in, given)); }},
      {"SUMIFS", 3, kAnyNumber,
       [](Translator& in, Arguments given) { return total(matching_all(in, given)); }},
      {"AVERAGEIF", 2, 3,
       [](Translator& in, Arguments given) { return figure("mean", matching_one(in, given)); }},
      {"AVERAGEIFS", 3, kAnyNumber,
       [](Translator& in, Arguments given) { return figure("mean", matching_all(in, given)); }},
      {"MINIFS", 3, kAnyNumber,
       [](Translator& in, Arguments given) { return extreme("min", matching_all(in, given)); }},
      {"MAXIFS", 3, kAnyNumber,
       [](Translator& in, Arguments given) { return extreme("max", matching_all(in, given)); }},
      {"COUNTIF", 2, 2, translate_countifs},
      {"COUNTIFS", 2, kAnyNumber, translate_countifs},
      {"SUMPRODUCT", 1, kAnyNumber, translate_sumproduct},
      {"SUBTOTAL", 2, kAnyNumber, translate_subtotal},
      {"AND", 1, kAnyNumber, translate_connective<true>},
      {"OR", 1, kAnyNumber, translate_connective<false>},
      {"LARGE", 2, 2, translate_nth<true>},
      {"SMALL", 2, 2, translate_nth<false>},
      {"RANK", 2, 3, translate_rank},
      {"RANK.EQ", 2, 3, translate_rank},
      {"PERCENTILE", 2, 2, translate_percentile},
      {"PERCENTILE.INC", 2, 2, translate_percentile},
      {"STDEV", 1, kAnyNumber, translate_stdev},
      {"STDEV.S", 1, kAnyNumber, translate_stdev},
      {"STDEVP", 1, kAnyNumber, translate_stdevp},
      {"STDEV.P", 1, kAnyNumber, translate_stdevp},
      {"VAR", 1, kAnyNumber, translate_var},
      {"VAR.S", 1, kAnyNumber, translate_var},
      {"VARP", 1, kAnyNumber, translate_varp},
      {"VAR.P", 1, kAnyNumber, translate_varp},
  });
  return kFunctions;
}

}  // namespace tare::formulas
