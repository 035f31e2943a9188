// Merges bad cells, bad rows and repeated keys into one list of messages.
#include "runtime/tables/table/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/tables/table/value_at.h"
#include "support/text/strings.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::io {
namespace {

Diagnostic describe(const Mistake& mistake, const TableSpec& spec, const RowSource& source) {
  const std::string text = excerpt(mistake.text);
  return located(mistake.column
                     ? describe_cell(mistake.flaw, text, spec.columns[*mistake.column],
                                     source.setting, mistake.mark.value_or(DecimalMark{}))
                     : describe_row(mistake.flaw, text, source.setting),
                 source.place(mistake.origin, mistake.column));
}

std::string key_text(const TableSpec& spec, const TableData& data, size_t row) {
  std::vector<std::string> parts;
  for (size_t column = 0; column < spec.columns.size(); ++column) {
    if (!spec.columns[column].key) continue;
    const Value value = value_at(spec.columns[column], data.columns[column], row);
    parts.push_back(value.is<double>() ? exact_number(value.as<double>()) : show_value(value, {}));
  }
  return excerpt(fmt::to_string(fmt::join(parts, ",")));
}

Diagnostic describe(const RepeatedKeys::Repeat& repeat, const TableSpec& spec,
                    const TableData& data) {
  return error(fmt::format("two rows of `{}` have the key `{}`", spec.name,
                           key_text(spec, data, repeat.row)))
      .note(fmt::format("the first is at {}", data.place_of(repeat.first_row)))
      .suggest("change one of them, or mark another column as `key` too if it tells them apart");
}

}  // namespace

Diagnostic totals_note(const TableSpec& spec, std::string_view label, size_t count) {
  return warning(fmt::format(
                     "`{}` leaves out {}, which sums up the rows above it{}", spec.name,
                     label.empty() ? "this row" : fmt::format("the row `{}`", excerpt(label)),
                     count > 1 ? fmt::format(", and {} like it",
                                             counted(static_cast<int64_t>(count - 1), "more row"))
                               : ""))
      .at(spec.declared);
}

Diagnostic doubtful_totals(const TableSpec& spec, std::string_view label) {
  return error(fmt::format("the row `{}` seems meant to sum up `{}`, but its numbers do not match "
                           "the rows above it",
                           excerpt(label), spec.name))
      .suggest(
          "if it does, bring it up to date or leave it out with `where`; if it is a row like the "
          "others, move it above one of them");
}

Diagnostics report(const TableSpec& spec, const RowSource& source, const TableData& data,
                   const Origins& origins, const Mistakes& mistakes, const RepeatedKeys& repeats) {
  std::multimap<uint64_t, Diagnostic> by_origin;
  size_t total = mistakes.unlisted + repeats.count;
  std::set<Flaw> met;
  for (const Mistake& mistake : mistakes.listed) {
    if (reported_once(mistake.flaw) && !met.insert(mistake.flaw).second) continue;
    ++total;
    if (by_origin.size() < kListedMistakes) {
      by_origin.emplace(mistake.origin, describe(mistake, spec, source));
    }
  }
  std::vector<RepeatedKeys::Repeat> earliest = repeats.listed;
  std::ranges::sort(earliest, {}, &RepeatedKeys::Repeat::row);
  earliest.resize(std::min(earliest.size(), kListedMistakes));
  for (const RepeatedKeys::Repeat& repeat : earliest) {
    const uint64_t origin = origins[repeat.row];
    by_origin.emplace(origin, located(describe(repeat, spec, data), source.place(origin, {})));
  }

  Diagnostics diagnostics;
  for (auto& [origin, diagnostic] : by_origin) {
    if (diagnostics.size() < kListedMistakes) diagnostics.push_back(std::move(diagnostic));
  }
  if (total > diagnostics.size()) {
    diagnostics.push_back(error(
        fmt::format("the data of `{}` has {} in all, of which these are the first {}", spec.name,
                    counted(static_cast<int64_t>(total), "mistake"), diagnostics.size())));
  }
  return diagnostics;
}

}  // namespace tare::io
