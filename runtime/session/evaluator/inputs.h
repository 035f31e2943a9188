// What a model's formulas start from: its tables as loaded, its params, and what knobs make of
// them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "runtime/engine/schedule/scheduler.h"
#include "runtime/engine/storage/loaded_table.h"
#include "runtime/session/evaluator/row_values.h"
#include "runtime/tables/read_param.h"
#include "runtime/tables/shared_files.h"

namespace tare {

class Evaluator;

class Inputs final : public InputSupply {
 public:
  Inputs(Evaluator& evaluator, Machinery& machinery);

  Word value(const plan::Input& input) override;
  uint64_t changed_at(const plan::Input& input) override;
  uint64_t now() const override { return now_; }
  // Plans may rely on the answer until `bounds_are_broken` says otherwise.
  plan::Bounds bounds(const plan::Input& input);
  // Whether a knob has made a fact untrue since this was last asked.
  bool bounds_are_broken() { return std::exchange(bounds_are_broken_, false); }

  // Loads it if need be.
  LoadedTable& table(int index);
  // Throws `Error` with what is wrong in all of them.
  void load_all_tables();
  // Keeps only the rows as they were read, and not those that a `where` chose.
  void forget_tables();
  void forget_references();
  // Takes every table's rows that `other` has read and this has not, but those that a `where` chose
  // only if `same_params`.
  void share_rows(const Inputs& other, bool same_params);
  // Reads and checks them at once, and changes nothing if that fails. Tables must be forgotten
  // before and after.
  void bind_table(int index, std::shared_ptr<const HostTable> rows);
  const std::shared_ptr<const HostTable>& bound_table(int index) const {
    return tables_[index].bound;
  }
  // What the readers of the loaded tables had to say.
  Diagnostics notes() const;
  const std::set<std::string>& files_read() const { return files_read_; }

  const std::vector<Word>& param(int index);
  // What it is when it is not set.
  std::vector<Word> declared_param(int index);
  // For a param with a source, which is read if need be.
  const ParamData& param_data(int index);
  bool can_read_param(int index);
  bool has_read_param(int index) const {
    return param_data_.contains(index) && param_data_.at(index);
  }
  // Null until the table has been read.
  const TableData* data_of(int index) const { return tables_[index].data.get(); }
  // Null if its rows are not in a file.
  const std::string* path_of(const Table& table) const;
  void set_param(int index, std::vector<Word> words);
  void unset_param(int index);
  // Unless it is a row param, its words must point to nothing.
  void copy_param(const Inputs& other, int index);
  // Of a row param. Formulas see a change once it is published.
  RowValues& row_values(int param) { return row_values_.at(param); }
  // Whether there was one.
  bool publish_row_values(int param);
  void set_cell(ColumnId column, size_t row, const std::vector<Word>& words);
  // `stored` is what it held before it was set.
  void restore_cell(ColumnId column, size_t row, const std::vector<Word>& stored);
  void bind(std::vector<Word> words, size_t count);

  std::vector<Word> encode(const Value& value, const Type& type, const std::string& place) {
    return context_.encode(value, type, lists_, place);
  }

 private:
  struct TableState {
    std::shared_ptr<const HostTable> bound;
    std::shared_ptr<const TableData> data;
    std::unique_ptr<LoadedTable> loaded;
    std::unique_ptr<KeyIndex> keys;
  };
  struct ParamState {
    std::vector<Word> words;
    uint64_t changed_at = 0;
  };

  TableData read(int index, const std::shared_ptr<const HostTable>& bound);
  Buffer<uint8_t> rows_to_keep(const Table& table, const TableData& all_rows);
  const KeyIndex& keys_of(int index);
  void note_number(const plan::Input& input, Word word);

  Evaluator& evaluator_;
  const Model& model_;
  Machinery& machinery_;
  LoadContext context_;
  std::vector<TableState> tables_;
  std::vector<ParamState> params_;
  std::map<int, RowValues> row_values_;
  std::map<int, std::shared_ptr<const ParamData>> param_data_;
  std::map<ColumnId, uint64_t> columns_changed_at_;
  std::map<plan::Input, plan::Bounds> bounds_;
  std::set<std::string> files_read_;
  io::SharedFiles shared_files_;
  Arena lists_;
  Buffer<Word> zeros_;
  std::vector<Word> bound_;
  size_t bound_count_ = 0;
  uint64_t bound_at_ = 0;
  // When a `where` was last given rows.
  uint64_t filtered_at_ = 0;
  uint64_t now_ = 1;
  bool bounds_are_broken_ = false;
};

}  // namespace tare
