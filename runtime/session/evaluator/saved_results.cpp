// Finds the saved results that the rules read, and what they rest on.
#include "runtime/session/evaluator/saved_results.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "runtime/formulas/translate/translator.h"
#include "runtime/session/evaluator/evaluator.h"
#include "support/text/wording.h"

namespace tare {
namespace {

// Whether a path or a pattern of the rules may lead to that file.
bool may_lead_to(const std::string& written, const std::string& path) {
  return written.find_first_of("*?[") != std::string::npos || io::source_name(written) == path;
}

}  // namespace

void SavedResults::add_reader(File& file, const std::string& path, const io::SourceCell& cell,
                              const Reader& reader) {
  if (!cell.holds_formula || !cell.source || cell.source->file != path) return;
  if (!file.book) {
    const std::scoped_lock lock(cell.source->book->mutex);
    file.book = std::make_unique<formulas::Book>(cell.source->book);
  }
  if (!reader.name.empty())
    file.readers.emplace_back(reader).cell = {cell.source->sheet, cell.address};
}

SavedResults::File& SavedResults::file_at(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  const Model& model = evaluator_.model();
  Inputs& inputs = evaluator_.inputs();
  File file;
  for (int index = 0; index < std::ssize(model.tables); ++index) {
    const Table& table = model.tables[index];
    if (table.origin == Origin::Generated || table.origin == Origin::Unfiltered) continue;
    if (const std::string* own = inputs.path_of(table); own == nullptr || !may_lead_to(*own, path))
      continue;
    inputs.table(index);
    const TableData& data = *inputs.data_of(index);
    if (!data.has_formulas) continue;
    for (size_t at = 0; const Column& column : table.columns) {
      if (!column.has_cells()) continue;
      const Reader reader{
          .name = column.is_input() ? column.name : "", .span = column.span, .column = &column};
      for (size_t row = 0; row < data.rows; ++row)
        add_reader(file, path, data.cell_of(row, at), reader);
      ++at;
    }
  }
  for (int index = 0; index < std::ssize(model.params); ++index) {
    const Definition& param = model.params[index];
    if (!param.source || !may_lead_to(param.source->path, path) || !inputs.can_read_param(index))
      continue;
    for (const io::SourceCell& cell : inputs.param_data(index).cells)
      add_reader(file, path, cell, {.name = param.name, .span = param.span});
  }
  if (!file.readers.empty()) {
    const std::scoped_lock lock(file.book->file().mutex);
    std::vector<formulas::CellId> results(file.readers.size());
    std::ranges::transform(file.readers, results.begin(), &Reader::cell);
    file.precedents.emplace(*file.book, results);
  }
  return files_[path] = std::move(file);
}

Diagnostic& SavedResults::show_formula(Diagnostic& problem, File& file, const std::string& path,
                                       const Reader& reader) {
  formulas::Book& book = *file.book;
  problem.in_data(fmt::format("{}, {}", path, book.name_of(reader.cell)))
      .at(reader.span, "reads the result that was saved");
  problem.note(fmt::format("the formula is `{}`", printable(book.formula_text(reader.cell))));
  try {
    const formulas::Mapping mapping = mapping_of(evaluator_, book, path);
    formulas::Needs needs;
    const formulas::Phrase formula =
        formulas::Translator(book, mapping).translate(reader.cell, needs);
    for (const auto& [name, declaration] : needs.functions)
      problem.note(fmt::format("its translation needs `{}`", declaration));
    if (reader.column == nullptr)
      return problem.suggest(
          fmt::format("have Tare work it out: `let {} = {}`", reader.name, formula.text));
    const Column& column = *reader.column;
    const std::string from = column.position
                                 ? std::to_string(*column.position)
                                 : formulas::text_phrase(column.header.value_or(column.name)).text;
    return problem.suggest(
        fmt::format("have Tare work it out: `{}: {} (from: {}) = {}`", column.name,
                    column.type.or_missing(formula.sort.gap != formulas::Sort::Never).spelling(),
                    from, formula.text));
  } catch (const formulas::Untranslatable& failure) {
    return problem.note("it has no translation, because " + failure.reason)
        .suggest(fmt::format("give `{}` a formula of your own, or take it out of the rules, or "
                             "make the change in the workbook",
                             reader.name));
  }
}

void SavedResults::require_none_stale(const io::SourceCell& changed, const std::string& knob) {
  if (!changed.source) return;
  const std::string& path = changed.source->file;
  File& file = file_at(path);
  const formulas::CellId cell{changed.source->sheet, changed.address};
  if (!file.precedents || file.harmless.contains(cell)) return;
  const std::optional<size_t> stale = file.precedents->first_resting_on(cell);
  if (!stale) {
    file.harmless.insert(cell);
    return;
  }
  const Reader& reader = file.readers[*stale];
  const std::scoped_lock lock(file.book->file().mutex);
  Diagnostic problem =
      error(fmt::format("a change to `{}` would leave `{}` out of date, as that is the saved "
                        "result of a formula in the workbook",
                        printable(knob), reader.name));
  throw Error(show_formula(problem, file, path, reader));
}

Diagnostic SavedResults::formula_in(const io::SourceCell& cell, const std::string& knob) {
  const std::string& path = cell.source->file;
  File& file = file_at(path);
  const formulas::CellId id{cell.source->sheet, cell.address};
  const std::scoped_lock lock(file.book->file().mutex);
  Diagnostic problem = error(fmt::format(
      "`{}` is worked out by a formula in the workbook, so it cannot be varied", printable(knob)));
  const auto reader = std::ranges::find(file.readers, id, &Reader::cell);
  if (reader != file.readers.end()) return show_formula(problem, file, path, *reader);
  return problem.in_data(fmt::format("{}, {}", path, file.book->name_of(id)))
      .suggest("vary one of the cells or params that it is worked out from");
}

}  // namespace tare
