// Names the fields of a comparison.
#include "runtime/analysis/diff/diff_record.h"

#include <array>
#include <string>
#include <utility>

#include "runtime/analysis/records/fields.h"

namespace tare::diff {
namespace {

using records::list_of;
using records::or_missing;

Record with_change(Record record, const Subject& subject, const Change& change) {
  static const auto kVerdicts =
      std::to_array<Value>({Value(), std::string("buff"), std::string("nerf")});
  record.insert(record.end(), {{"old", change.before},
                               {"new", change.after},
                               {"input", subject.input},
                               {"verdict", kVerdicts[static_cast<size_t>(change.verdict)]},
                               {"large", change.large}});
  return record;
}

Record rule_record(const RuleChange& rule) {
  constexpr std::array kKinds = {"added", "removed", "formula", "measure", "key", "option"};
  Record record{{"kind", rule.what},
                {"name", rule.name},
                {"change", std::string(kKinds[static_cast<size_t>(rule.kind)])},
                {"old", or_missing(rule.before)},
                {"new", or_missing(rule.after)}};
  if (!rule.option.empty()) record.push_back({"option", rule.option});
  return record;
}

Record value_record(const ValueChange& value) {
  return with_change({{"name", value.subject.name}, {"fitted", value.fitted}}, value.subject,
                     value.change);
}

Record drift_record(const Drift& drift) {
  return with_change({{"table", drift.table}, {"column", drift.column.name}}, drift.column,
                     drift.mean);
}

Record new_best_record(const NewBest& best) {
  return with_change({{"table", best.table},
                      {"key", best.row.key},
                      {"column", best.column.name},
                      {"old_key", best.old_best.key}},
                     best.column, best.change);
}

Record margin_record(const Margin& margin) {
  return {{"check", margin.check}, {"key", or_missing(margin.key)}, {"formula", margin.formula},
          {"value", margin.value}, {"limit", margin.limit},         {"room", margin.room}};
}

}  // namespace

void each_change_record(const Diff& diff, const std::function<void(Record)>& take) {
  for (const TableDiff& table : diff.tables) {
    for (const RowChange& row : table.changed) {
      for (const CellChange& cell : row.cells) {
        const Subject& column = table.columns[cell.column];
        Record record =
            with_change({{"table", table.name}, {"key", row.row.key}, {"column", column.name}},
                        column, cell.change);
        record.push_back({"flipped", cell.change.flipped});
        take(std::move(record));
      }
    }
  }
}

Record summary_record(const Diff& diff, std::span<const Margin> margins) {
  List added;
  List removed;
  for (const TableDiff& table : diff.tables) {
    for (const AddedRow& row : table.added) added.emplace_back(table.name + '.' + row.row.key);
    for (const RowName& row : table.removed) removed.emplace_back(table.name + '.' + row.key);
  }
  const auto name = [](const CheckChange& check) { return check.now.name; };
  return {
      {"added", std::move(added)},
      {"removed", std::move(removed)},
      {"checks", Record{{"broken", list_of(diff.broken, name)},
                        {"fixed", list_of(diff.fixed, name)},
                        {"altered", list_of(diff.altered, name)}}},
      {"values", list_of(diff.values, value_record)},
      {"rules", list_of(diff.rules, rule_record)},
      {"creep", Record{{"means", list_of(diff.drifts, drift_record)},
                       {"new_bests", list_of(diff.new_bests, new_best_record)}}},
      {"margins", list_of(margins, margin_record)},
      {"not_compared", list_of(diff.not_compared, [](const std::string& table) { return table; })}};
}

}  // namespace tare::diff
