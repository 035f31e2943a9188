// Goes through ranges, and through formulas of whole ranges.
#include "runtime/formulas/translate/gathering.h"

#include "support/text/strings.h"

namespace tare::formulas {
namespace {

// More columns than these are not worth a list each.
constexpr size_t kMostStrips = 40;

// A range of several columns of one table is a series for each.
std::vector<Translator::Range> strips_of(Translator& in, const Translator::Range& cells) {
  const Area& area = cells.area;
  for (const bool by_column : {true, false}) {
    const size_t count = by_column ? area.width() : area.height();
    if (area.width() == 1 || area.height() == 1 || count > kMostStrips) continue;
    std::vector<Translator::Range> parts;
    for (size_t at = 0; at < count; ++at)
      parts.push_back(by_column ? cells.part(0, at, area.height(), 1)
                                : cells.part(at, 0, 1, area.width()));
    if (std::ranges::all_of(parts, [&](const auto& part) { return in.strip(part).has_value(); }))
      return parts;
  }
  return {cells};
}

}  // namespace

Item counted_number(Item item) {
  if (item.value.sort.is_mixed)
    throw Untranslatable{fmt::format("it sums up `{}`, which has text among its numbers",
                                     io::excerpt(item.value.text))};
  if (!item.value.is(Sort::Number)) item.condition = bool_phrase(false);
  return item;
}

std::vector<Series> series_of(Translator& in, Arguments given,
                              const std::function<Item(Item)>& of_cell,
                              const std::function<Phrase(const Phrase&)>& of_value) {
  std::vector<Series> all;
  for (const Node& argument : given) {
    if (const std::optional<Translator::Range> cells = in.range(argument)) {
      for (const Translator::Range& part : strips_of(in, *cells)) {
        all.push_back(in.series(part, [&] { return of_cell({in.value(part)}); }));
      }
    } else if (const std::optional<Translator::Range> inner = in.range_within(argument)) {
      all.push_back(in.series(*inner, [&] {
        // `MAX(IF(test, values))` leaves out the rest.
        if (argument.is_call("IF") && argument.operands.size() == 2)
          return of_cell({in.value(argument.operands[1]), in.flag(argument.operands[0])});
        return of_cell({in.value(argument)});
      }));
    } else {
      all.push_back({{{of_value(in.value(argument))}}});
    }
  }
  return all;
}

std::vector<Series> numbers_of(Translator& in, Arguments given) {
  return series_of(in, given, counted_number, as_number);
}

Phrase list_of_table(const Series& series, bool bracketed) {
  const auto& [value, condition] = series.items.front();
  const std::string filter =
      condition.text == "true" ? "" : " where " + condition.within(Binds::Or);
  const size_t in = series.clause.find(" in ");
  const std::string field = series.clause.substr(4, in - 4) + '.';
  const bool is_column = filter.empty() && value.binds == Binds::Atom &&
                         value.text.starts_with(field) &&
                         value.text.find('.', field.size()) == std::string::npos;
  const std::string each = fmt::format("{} {}{}", value.text, series.clause, filter);
  Phrase list{is_column ? series.clause.substr(in + 4) + '.' + value.text.substr(field.size())
                        : (bracketed ? '[' + each + ']' : each)};
  Phrase failing = value;
  failing.sort.gap = Sort::Never;
  if (!value.errors.empty())
    list.errors.push_back(
        fmt::format("any({} {}{})", failure_of(failing).text, series.clause, filter));
  return list;
}

}  // namespace tare::formulas
