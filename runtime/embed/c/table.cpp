// Tables of results: reading them, sweeping, and handing over their columns.
#include <fmt/format.h>
#include <tare.h>

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runtime/analysis/columns/table_reader.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/analysis/sweep/sweep.h"
#include "runtime/embed/arrow/to_arrow.h"
#include "runtime/embed/c/guard.h"

using namespace tare;
using namespace tare::capi;

namespace {

constexpr size_t kMostReaders = 100;
// In the order of `columnar::Kind`.
constexpr std::array kKindNames{"number", "bool", "text", "dice", "list", "record"};

List headings_of(const columnar::Columns& columns) {
  List list;
  for (const ResultColumn& heading : columns.headings) {
    const auto kind = static_cast<size_t>(columns.cells[list.size()].kind);
    list.emplace_back(
        Record{{"name", heading.name},
               {"doc", records::or_missing(heading.doc)},
               {"measure", records::or_missing(std::string(records::measure_name(heading.format)))},
               {"decimals", records::or_missing(std::optional<double>(heading.format.decimals))},
               {"key", heading.key},
               {"input", heading.input},
               {"kind", std::string(kKindNames.at(kind))}});
  }
  return list;
}

Share require_share(size_t part, size_t parts) {
  if (part >= parts) {
    throw UsageError(fmt::format(
        "`part` counts from 0 and must be below `parts`, but they are {} and {}", part, parts));
  }
  return {part, parts};
}

const columnar::TableReader& reader_for(tare_evaluation& handle, std::string_view table,
                                        const std::vector<std::string>& names) {
  std::pair key(std::string(table), names);
  auto& readers = handle.readers;
  if (const auto known = readers.find(key); known != readers.end()) return *known->second;
  if (readers.size() >= kMostReaders) readers.clear();
  auto reader =
      std::make_shared<columnar::TableReader>(handle.live.current().model(), table, names);
  return *readers.emplace(std::move(key), std::move(reader)).first->second;
}

// Not null even with no rows, since null means another kind.
template <class Item>
const Item* items_of(const std::vector<Item>& items) {
  static constexpr Item kNothing{};
  return items.empty() ? &kNothing : items.data();
}

}  // namespace

struct tare_table {
  explicit tare_table(columnar::Columns whole)
      : columns(std::make_shared<columnar::Columns>(std::move(whole))),
        headings(headings_of(*columns)) {
    for (const columnar::Cells& cells : columns->cells) {
      std::vector<const char*>& pointers = texts.emplace_back(cells.texts.size());
      for (size_t row = 0; row < pointers.size(); ++row) {
        if (!cells.is_missing(row)) pointers[row] = cells.texts[row].c_str();
      }
    }
  }

  const std::shared_ptr<const columnar::Columns> columns;
  const tare_value headings;
  std::vector<std::vector<const char*>> texts;
};

namespace {

const columnar::Cells* cells_in(const tare_table* table, size_t column) {
  if (table == nullptr || column >= table->columns->cells.size()) return nullptr;
  return &table->columns->cells[column];
}

bool is_of_kind(const columnar::Cells* cells, columnar::Kind kind) {
  return cells != nullptr && cells->kind == kind;
}

}  // namespace

tare_error* tare_read(tare_evaluation* evaluation, const char* table, const char* const* columns,
                      size_t column_count, tare_table** out) {
  return tare_read_part(evaluation, table, columns, column_count, 0, 1, out);
}

tare_error* tare_read_part(tare_evaluation* evaluation, const char* table,
                           const char* const* columns, size_t column_count, size_t part,
                           size_t parts, tare_table** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::string_view name = require_text(table, "table");
    const std::vector<std::string> names = require_texts(columns, column_count, "columns");
    const Share share = require_share(part, parts);
    return new tare_table(reader_for(*evaluation, name, names).read(current, share));
  });
}

tare_error* tare_sweep(tare_evaluation* evaluation, const char* const* vary, size_t vary_count,
                       const char* const* show, size_t show_count, tare_table** out) {
  return tare_sweep_part(evaluation, vary, vary_count, show, show_count, 0, 1, out);
}

tare_error* tare_sweep_part(tare_evaluation* evaluation, const char* const* vary, size_t vary_count,
                            const char* const* show, size_t show_count, size_t part, size_t parts,
                            tare_table** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::vector<std::string> knobs = require_texts(vary, vary_count, "vary");
    const std::vector<std::string> formulas = require_texts(show, show_count, "show");
    const Share share = require_share(part, parts);
    if (knobs.empty()) {
      throw Error(error("a sweep needs a knob to vary")
                      .suggest("name a param or a cell, as in `growth=1,2,4`"));
    }
    Swept swept = sweep(*current.copy(), {knobs, formulas, share});
    return new tare_table(columnar::from_rows(std::move(swept.table), swept.types));
  });
}

void tare_table_free(tare_table* table) { delete table; }

size_t tare_table_rows(const tare_table* table) {
  return table != nullptr ? table->columns->rows : 0;
}

const tare_value* tare_table_columns(const tare_table* table) {
  return table != nullptr ? &table->headings : nullptr;
}

const double* tare_table_numbers(const tare_table* table, size_t column) {
  const columnar::Cells* cells = cells_in(table, column);
  return is_of_kind(cells, columnar::Kind::Number) ? items_of(cells->numbers) : nullptr;
}

const uint8_t* tare_table_bools(const tare_table* table, size_t column) {
  const columnar::Cells* cells = cells_in(table, column);
  return is_of_kind(cells, columnar::Kind::Bool) ? items_of(cells->bools) : nullptr;
}

const char* const* tare_table_texts(const tare_table* table, size_t column) {
  const columnar::Cells* cells = cells_in(table, column);
  return is_of_kind(cells, columnar::Kind::Text) || is_of_kind(cells, columnar::Kind::Dice)
             ? items_of(table->texts[column])
             : nullptr;
}

const uint8_t* tare_table_missing(const tare_table* table, size_t column) {
  const columnar::Cells* cells = cells_in(table, column);
  return cells != nullptr && !cells->missing.empty() ? cells->missing.data() : nullptr;
}

tare_error* tare_table_cell(const tare_table* table, size_t row, size_t column, tare_value** out) {
  return guard([&] {
    require_out(out);
    require(table, "table");
    const columnar::Columns& columns = *table->columns;
    if (row >= columns.rows || column >= columns.cells.size()) {
      throw UsageError(fmt::format(
          "there is no cell at row {}, column {}: they count from 0, and must be below {} and {}",
          row, column, columns.rows, columns.cells.size()));
    }
    *out = new_value(columns.cells[column].at(row), columns.headings[column].format);
  });
}

tare_error* tare_table_to_arrow(const tare_table* table, ArrowSchema* schema, ArrowArray* array) {
  if (schema != nullptr) *schema = {};
  if (array != nullptr) *array = {};
  return guard([&] {
    require(table, "table");
    require(schema, "schema");
    require(array, "array");
    columnar::to_arrow(table->columns, *schema, *array);
  });
}
