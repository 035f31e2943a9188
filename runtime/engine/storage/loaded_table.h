// A table's input columns as the arrays that kernels read, with room for its `unit`s.
#pragma once

#include <functional>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/engine/storage/key_index.h"
#include "runtime/engine/storage/words.h"
#include "runtime/tables/read_table.h"

namespace tare {

// What making a table's arrays needs from the evaluation around it.
struct LoadContext {
  const Model& model;
  Interner& texts;
  Workers& workers;
  std::function<const KeyIndex&(int table)> keys_of;

  // Throws `Error`, at `place`, for a key that no row has.
  std::vector<Word> encode(const Value& value, const Type& type, Arena& lists,
                           const std::string& place) const;
};

class LoadedTable {
 public:
  // `data` must outlive this. It never changes: a column is copied when a cell of it is first set.
  LoadedTable(const LoadContext& context, int table, const TableData& data);

  size_t rows() const { return data_.rows + table_.units.size(); }
  size_t source_rows() const { return data_.rows; }
  std::string place_of(size_t row) const;

  // As `plan::cycle_kinds` lays them out. Text is interned, and keys are looked up, on first use.
  void* array(int column, int part) { return arrays(column).parts[part]; }
  uint8_t* set_flags(int column) { return arrays(column).set_flags; }
  std::vector<Word> cell(int column, size_t row);
  void set_cell(int column, size_t row, const std::vector<Word>& words);

  // Throws `Error` for every `row of` cell that names no row, and every `unit` whose key is taken.
  void verify();
  // Has `row of` cells look their keys up again, which undoes any that were set.
  void forget_references();

 private:
  struct Arrays {
    std::vector<void*> parts;
    uint8_t* set_flags = nullptr;
    bool are_own = false;
  };

  Arrays& arrays(int column);
  Arrays make_arrays(int column);
  void* copy_of(const void* read, kernel::Kind kind);
  std::vector<const void*> item_arrays(const ColumnData& data, const Type& type, size_t count,
                                       const std::function<size_t(size_t item)>& row_of);
  const Word* interned(const TextItems& texts, size_t count);
  const void* resolved(const ColumnData& data, int target, size_t count,
                       const std::function<size_t(size_t item)>& row_of);
  const Word* interleaved(const std::vector<const void*>& parts,
                          const std::vector<kernel::Kind>& kinds, size_t count);
  std::vector<const void*> list_arrays(const ColumnData& data, const Type& item);
  void write(const Arrays& to, const Type& type, size_t row, const std::vector<Word>& words);
  void write_unit_keys(int column, const Arrays& to);
  void verify_unit_keys();
  Word* allocate(size_t words);

  const LoadContext& context_;
  const Table& table_;
  const TableData& data_;
  std::vector<Arrays> columns_;
  std::vector<Buffer<Word>> memory_;
  Arena lists_;
};

}  // namespace tare
