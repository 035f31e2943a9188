// Maps a workbook's cells to the tables and params that read them, so that a message can translate
// a formula.
#include <algorithm>

#include "runtime/formulas/translate/phrase.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/session/evaluator/saved_results.h"
#include "support/text/unicode.h"

namespace tare {
namespace {

using formulas::Sort;

Sort sort_of_type(const Type& type) {
  Sort sort{.kind = Sort::Other, .gap = type.optional ? Sort::BlankCell : Sort::Never};
  if (type.is(TypeKind::Number)) sort.kind = Sort::Number;
  if (type.is(TypeKind::Bool)) sort.kind = Sort::Bool;
  if (type.is_textual() || type.is(TypeKind::Row)) sort.kind = Sort::Text;
  return sort;
}

// A label as a name that would match it.
std::string name_for_label(std::string_view label) {
  std::string name = routines::lower_case(label);
  std::ranges::replace(name, ' ', '_');
  return name;
}

// The columns that the rules do not declare are named after their headers.
void add_undeclared_columns(formulas::Book& book, formulas::MappedTable& table) {
  if (table.lines.front() == 0) return;
  const auto add = [&](size_t field) {
    const io::Cell header = book.saved(table.cell_at(table.lines.front() - 1, field));
    if (header.blank() || header.is_number()) return false;
    const bool is_number = book.saved(table.cell_at(table.lines.front(), field)).is_number();
    table.fields.try_emplace(field, formulas::MappedName{name_for_label(header.text),
                                                         {is_number ? Sort::Number : Sort::Text}});
    return true;
  };
  const size_t first = table.fields.begin()->first;
  for (size_t field = first; add(field);) ++field;
  for (size_t field = first; field > 0 && add(field - 1);) --field;
}

std::optional<formulas::MappedTable> mapped_table(formulas::Book& book, const Table& table,
                                                  const TableData& data, const std::string& path) {
  formulas::MappedTable mapped{
      .name = table.name, .transposed = table.options.transpose, .line_column = "sheet_row"};
  for (int index = 0; index < std::ssize(table.columns); ++index) {
    const Column& column = table.columns[index];
    if (column.header == "$row") mapped.line_column = column.name;
    const size_t at = table.cells_before(index);
    const io::SourceCell first = column.has_cells() ? data.cell_of(0, at) : io::SourceCell{};
    if (!first.source || first.source->file != path) continue;
    mapped.sheet = first.source->sheet;
    mapped.fields[mapped.field_of(first.address)] = {column.name, sort_of_type(column.type)};
    const bool is_key = table.keys == std::vector{index};
    if (is_key) mapped.key = mapped.field_of(first.address);
    if (!is_key && !mapped.lines.empty()) continue;
    mapped.lines.clear();
    for (size_t row = 0; row < data.rows; ++row) {
      const io::SourceCell cell = data.cell_of(row, at);
      if (cell.source != first.source) break;
      mapped.lines.push_back(mapped.line_of(cell.address));
      if (is_key)
        mapped.keys.push_back(formulas::phrase_of(book.saved({mapped.sheet, cell.address})).text);
    }
  }
  if (mapped.fields.empty() || table.options.grid) return {};
  add_undeclared_columns(book, mapped);
  return mapped;
}

}  // namespace

formulas::Mapping mapping_of(Evaluator& evaluator, formulas::Book& book, const std::string& path) {
  const Model& model = evaluator.model();
  formulas::Mapping mapping;
  for (int index = 0; index < std::ssize(model.tables); ++index) {
    const TableData* data = evaluator.inputs().data_of(index);
    if (data == nullptr || !data->cell_of || data->rows == 0) continue;
    if (auto table = mapped_table(book, model.tables[index], *data, path))
      mapping.tables.push_back(std::move(*table));
  }
  for (int index = 0; index < std::ssize(model.params); ++index) {
    const Definition& param = model.params[index];
    if (!param.source || io::source_name(param.source->path) != path ||
        param.type.is(TypeKind::List) || !evaluator.inputs().has_read_param(index))
      continue;
    for (const io::SourceCell& cell : evaluator.inputs().param_data(index).cells) {
      if (cell.source)
        mapping.values[{cell.source->sheet, cell.address}] = {param.name, sort_of_type(param.type)};
    }
  }
  return mapping;
}

}  // namespace tare
