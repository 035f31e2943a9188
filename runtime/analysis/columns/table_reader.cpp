// Asks for many rows at once, and copies the kernel's arrays into columns.
#include "runtime/analysis/columns/table_reader.h"

#include <algorithm>
#include <utility>

#include "compiler/model/build.h"
#include "compiler/terms/layout.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/session/inquiry/share.h"
#include "runtime/session/tables.h"

namespace tare::columnar {
namespace {

constexpr size_t kRowsInOneAsking = 65536;

// `arrays` holds `count` of each of the type's words.
void copy_cells(std::span<const Word* const> arrays, size_t count, const Inquiry& inquiry,
                Cells& cells, size_t place) {
  const Type& type = cells.type;
  if (type.is(TypeKind::Number)) {
    const auto convert = [&](const auto& from_base) {
      std::transform(arrays[0], arrays[0] + count, &cells.numbers[place],
                     [&](Word word) { return from_base(number_in(word)) + 0.0; });
    };
    // Dividing is most of the cost, and by one it changes no bit.
    if (type.size == Ratio{}) {
      convert([](double number) { return number; });
    } else {
      convert([size = type.size](double number) { return size.from_base(number); });
    }
    for (size_t row = 0; type.optional && row < count; ++row) {
      if (arrays[1][row] != 0) cells.mark_missing(place + row);
    }
    return;
  }
  std::vector<Word> words(arrays.size());
  for (size_t row = 0; row < count; ++row) {
    std::ranges::transform(arrays, words.begin(), [&](const Word* array) { return array[row]; });
    cells.put(place + row, inquiry.decoded(words.data(), type));
  }
}

}  // namespace

TableReader::TableReader(const Model& model, std::string_view table,
                         std::span<const std::string> names) {
  const Show show = whole_table(model, table_named(model, table), names);
  const ExprPtr rows = build::rows(model, show.table);
  const ExprPtr position = build::variable("position", Type::number());
  headings_ = columns_of(model, show);
  row_count_ = build::count(rows);
  row_at_position_ = {show.title, {build::item(rows, position)}, {position}};
  cells_ = cells_of(model, show);
  size_t next = 0;
  for (const ExprPtr& formula : cells_.formulas) {
    next += plan::word_kinds(formula->type).size();
    fault_arrays_.push_back(next++);
  }
}

Columns TableReader::read_all(Evaluation& evaluation, Inquiry& inquiry, size_t count,
                              const auto& row_at) const {
  Columns columns{.rows = count, .headings = headings_};
  for (const ExprPtr& formula : cells_.formulas) columns.cells.emplace_back(formula->type, count);
  const auto& progress = evaluation.options().progress;
  for (size_t done = 0; done < count && !headings_.empty(); done += kRowsInOneAsking) {
    const double fraction = static_cast<double>(done) / static_cast<double>(count);
    if (done > 0 && progress && !progress(cells_.name, fraction)) throw Cancelled();
    std::vector<Word> positions(std::min(kRowsInOneAsking, count - done));
    for (size_t place = done; Word & word : positions)
      word = word_of(static_cast<double>(static_cast<int64_t>(row_at(place++)) + 1));
    read_some(inquiry, std::move(positions), columns, done);
  }
  return columns;
}

Columns TableReader::read(Evaluation& evaluation, Share share) const {
  Columns columns;
  inquire(evaluation, [&](Inquiry& inquiry) {
    const double total = number_in(inquiry.words_of(row_count_, cells_.name).front());
    const RowRange range = rows_in(share, static_cast<size_t>(total));
    columns = read_all(evaluation, inquiry, range.size,
                       [&](size_t place) { return range.first + place; });
  });
  return columns;
}

Columns TableReader::read_rows(Evaluation& evaluation, std::span<const size_t> rows) const {
  Columns columns;
  inquire(evaluation, [&](Inquiry& inquiry) {
    columns = read_all(evaluation, inquiry, rows.size(), [&](size_t place) { return rows[place]; });
  });
  return columns;
}

void TableReader::read_some(Inquiry& inquiry, std::vector<Word> rows, Columns& columns,
                            size_t place) const {
  const size_t count = rows.size();
  std::copy_n(inquiry.ask_arrays(row_at_position_, rows, count).front(), count, rows.begin());
  const std::vector<const Word*> arrays = inquiry.ask_arrays(cells_, rows, count);

  // The first fault in reading order, as an export would report.
  size_t faulty_row = count;
  ExprPtr faulty_cell;
  for (size_t column = 0; column < fault_arrays_.size(); ++column) {
    const Word* const faults = arrays[fault_arrays_[column]];
    const auto row = static_cast<size_t>(
        std::find_if(faults, faults + faulty_row, [](Word fault) { return fault != 0; }) - faults);
    if (row == faulty_row) continue;
    faulty_row = row;
    faulty_cell = cells_.formulas[column];
  }
  if (faulty_cell) {
    throw Error(
        inquiry.explain_fault(faulty_cell, {{cells_.variables.front(), {rows[faulty_row]}}}));
  }

  size_t first = 0;
  for (size_t column = 0; column < fault_arrays_.size(); ++column) {
    copy_cells(std::span(arrays).subspan(first, fault_arrays_[column] - first), count, inquiry,
               columns.cells[column], place);
    first = fault_arrays_[column] + 1;
  }
}

}  // namespace tare::columnar
