// Lists a table's keys, and finds the row that has a given one.
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/session/evaluator/row_names.h"

namespace tare {
namespace {

// For a key that is one text. A search in a kernel would first give every key a code.
std::optional<Word> row_as_read(Inputs& inputs, const Table& table, int index,
                                std::string_view key) {
  if (table.origin != Origin::File || table.keys.size() != 1) return {};
  const Column& column = table.columns[table.keys.front()];
  if (!column.is_input() || !column.type.is(TypeKind::Text)) return {};
  inputs.table(index);
  const TableData& data = *inputs.data_of(index);
  const size_t place = table.cells_before(table.keys.front());
  for (size_t row = 0; row < data.rows; ++row) {
    if (data.columns[place].texts[row] == key) return static_cast<Word>(row);
  }
  return {};
}

}  // namespace

std::vector<std::string> Evaluator::keys_of(int table, std::optional<int64_t> most) {
  ExprPtr& list = key_lists_[{table, most}];
  if (!list) {
    const Clause rows = build::over_rows(*model_, table);
    list = build::each({&rows, 1}, build::key_text(*model_, rows.variable));
    if (most) list = build::first(list, *most);
  }
  const Value texts = value_of(list, "keys of " + model_->tables[table].name);
  std::vector<std::string> keys;
  for (const Value& text : texts.as<List>())
    keys.push_back(text.is<std::string>() ? text.as<std::string>() : "");
  return keys;
}

Word Evaluator::row_with_key(int table, const std::string& key) {
  // Each search reads the whole table, so after a few it is quicker to note every row.
  constexpr int kSearchesWorthAnIndex = 64;
  if (model_->tables[table].origin != Origin::Generated && !rows_by_key_.contains({table, key}) &&
      ++key_searches_[table] == kSearchesWorthAnIndex) {
    std::vector<std::string> ambiguous;
    Word row = 0;
    for (const std::string& each : keys_of(table)) {
      if (rows_by_key_.try_emplace({table, each}, row).first->second != row)
        ambiguous.push_back(each);
      ++row;
    }
    for (const std::string& each : ambiguous) rows_by_key_.erase({table, each});
  }
  if (const auto known = rows_by_key_.find({table, key}); known != rows_by_key_.end())
    return known->second;
  if (const std::optional<Word> row = row_as_read(inputs_, model_->tables[table], table, key))
    return rows_by_key_[{table, key}] = *row;
  auto& [wanted, search] = searches_[table];
  if (!search) {
    wanted = build::variable("key", Type::text());
    Clause rows = build::over_rows(*model_, table);
    rows.filter = build::test(Op::Equal, {build::key_text(*model_, rows.variable), wanted});
    const bool is_joined = build::key_parts(*model_, rows.variable).size() > 1;
    search = build::first(build::each({&rows, 1}, rows.variable), is_joined ? 2 : 1);
  }
  const std::vector<Word> list = words_of(search, "keys of " + model_->tables[table].name,
                                          {{wanted, {machinery_.texts.intern(key)}}});
  if (list[1] == 0) throw Error(unknown_key(*this, table, key));
  if (list[1] > 1) throw Error(ambiguous_key(model_->tables[table].name, key));
  const Word row = *address_in(list[0]);
  // Any knob may renumber generated rows.
  if (model_->tables[table].origin != Origin::Generated) rows_by_key_[{table, key}] = row;
  return row;
}

}  // namespace tare
