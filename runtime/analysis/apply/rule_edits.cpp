// Edits the text that was parsed, and then finds the same stretches in the file's own bytes.
#include "runtime/analysis/apply/rule_edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grammar/row_layout.h"
#include "runtime/analysis/apply/rule_literals.h"
#include "runtime/tables/edit/cell_spelling.h"

namespace tare::apply {
namespace {

Span point_at(const Source* source, size_t offset) {
  return {source, static_cast<uint32_t>(offset), static_cast<uint32_t>(offset)};
}

// A source has lost its byte-order mark, and has `\n` for every line end.
io::Splices in_rule_bytes(std::string_view bytes, io::Splices splices) {
  io::sort_splices(splices);
  size_t in_text = 0;
  size_t in_bytes = bytes.starts_with("\xef\xbb\xbf") ? 3 : 0;
  const auto move_to = [&](size_t& offset) {
    for (; in_text < offset; ++in_text)
      in_bytes += bytes.substr(in_bytes).starts_with("\r\n") ? 2 : 1;
    offset = in_bytes;
  };
  const std::string_view line_end = io::line_end_of(bytes);
  for (io::Splice& splice : splices) {
    move_to(splice.begin);
    move_to(splice.end);
    splice.text = io::with_replaced(splice.text, "\n", line_end);
  }
  return splices;
}

}  // namespace

RuleEdits::RuleEdits(const Model& model) : model_(model) {
  for (const auto& file : model.files) {
    for (const syntax::Declaration& declaration : file->declarations)
      declarations_[{file->source.get(), declaration.span.begin}] = &declaration;
  }
}

const syntax::Declaration& RuleEdits::declaration_named_at(Span name) const {
  return *std::prev(declarations_.upper_bound({name.source, name.begin}))->second;
}

void RuleEdits::replace(Span span, std::string text) {
  splices_[span.source].push_back({span.begin, span.end, std::move(text)});
}

std::string RuleEdits::set_binding(const syntax::Binding& binding, const Type& type,
                                   const Value& stored, io::CellEdit& edit) {
  const syntax::Expr* old = binding.value ? &*binding.value : nullptr;
  const Span span = old != nullptr ? old->span : point_at(binding.span.source, binding.span.end);
  edit.place = {span.place(), span};
  if (old != nullptr && !is_plain_value(*old)) throw edit.formula_refusal();
  replace(span,
          (old != nullptr ? "" : " = ") + literal_like(old, stored, edit.value, type, model_));
  return edit.place.name;
}

std::string RuleEdits::set_param(const Definition& param, const Value& stored, io::CellEdit& edit) {
  return set_binding(std::get<syntax::Param>(declaration_named_at(param.span).what).binding,
                     param.type, stored, edit);
}

std::string RuleEdits::set_unit(const Table& table, size_t unit, const Column& column,
                                const Value& stored, io::CellEdit& edit) {
  const syntax::Declaration& declaration = declaration_named_at(table.units[unit].span);
  for (const syntax::Binding& member : std::get<syntax::Unit>(declaration.what).members) {
    if (member.name.text == column.name) return set_binding(member, column.type, stored, edit);
  }
  new_members_[&declaration].push_back(fmt::format(
      "{} = {}", column.name, literal_like(nullptr, {}, edit.value, column.type, model_)));
  return table.units[unit].span.place();
}

void RuleEdits::add_members(const syntax::Declaration& unit,
                            const std::vector<std::string>& members) {
  const Source* source = unit.span.source;
  const std::string& text = source->text();
  const std::vector<syntax::Binding>& old = std::get<syntax::Unit>(unit.what).members;
  const auto joined = [&](const std::string& gap) {
    return fmt::format("{}", fmt::join(members, gap));
  };
  if (!unit.span.text().ends_with('}'))
    return replace(point_at(source, unit.span.end), " { " + joined(", ") + " }");
  const uint32_t closing = unit.span.end - 1;
  const std::string_view last_line = io::start_of_line(text, closing);
  if (last_line.find_first_not_of(" \t") == std::string_view::npos) {
    const std::string_view line =
        old.empty() ? "  " : io::start_of_line(text, old.back().span.begin);
    const std::string indent(line.substr(0, line.find_first_not_of(" \t")));
    return replace(point_at(source, closing - last_line.size()),
                   indent + joined('\n' + indent) + '\n');
  }
  if (!old.empty()) return replace(point_at(source, old.back().span.end), ", " + joined(", "));
  replace({source, static_cast<uint32_t>(text.rfind('{', closing) + 1), closing},
          ' ' + joined(", ") + ' ');
}

std::string RuleEdits::set_written_cell(const Table& table, const io::CellEdit& edit) {
  const io::Address at = edit.place.cell.address;
  if (at.column == io::kNoPosition) throw edit.no_column_refusal();
  const Span cell = edit.place.span;
  // A short row has no cell of its own there.
  const std::string text = io::guarded_like(
      cell.text().starts_with('|') ? "" : io::with_replaced(cell.text(), "\\|", "|"), edit);
  if (text.find_first_of("\r\n") != std::string::npos)
    throw edit.refusal("a row in a rule file cannot hold a line break", "leave it out");
  new_cells_[&table][at] = io::with_replaced(text, "|", "\\|");
  return edit.place.name;
}

// Rows that were aligned are aligned again.
void RuleEdits::write_rows(const Table& table, const std::map<io::Address, std::string>& cells) {
  const std::vector<syntax::WrittenRow>& rows = *table.written;
  std::vector<syntax::TypedRow> typed(rows.begin(), rows.end());
  const syntax::RowLayout before(typed);
  const bool was_aligned = std::ranges::equal(
      rows, typed, [&](const syntax::WrittenRow& row, const syntax::TypedRow& as_typed) {
        return row.span.text() == before.aligned(as_typed);
      });
  auto cell = cells.begin();
  for (size_t at = 0, number = 0; at < rows.size(); ++at) {
    if (rows[at].divider) continue;
    const syntax::WrittenRow& row = rows[at];
    std::vector<std::string>& texts = typed[at].cells;
    for (; cell != cells.end() && cell->first.row == number; ++cell) {
      const size_t column = cell->first.column;
      texts.resize(std::max(texts.size(), column + 1));
      texts[column] = cell->second;
      if (!was_aligned && column < row.cells.size())
        replace(row.cells[column].span, cell->second + (cell->second.ends_with('\\') ? " " : ""));
    }
    std::string added = row.span.text().ends_with('|') ? "" : " |";
    for (size_t column = row.cells.size(); column < texts.size(); ++column)
      added += ' ' + texts[column] + " |";
    if (!was_aligned && texts.size() > row.cells.size())
      replace(point_at(row.span.source, row.span.end), added);
    ++number;
  }
  const syntax::RowLayout after(typed);
  for (size_t at = 0; was_aligned && at < rows.size(); ++at)
    replace(rows[at].span, after.aligned(typed[at]));
}

void RuleEdits::write(Drafts& drafts) {
  for (const auto& [unit, members] : new_members_) add_members(*unit, members);
  for (const auto& [table, cells] : new_cells_) write_rows(*table, cells);
  for (auto& [source, splices] : splices_) {
    Draft& draft = drafts.of(source->name());
    const std::string& bytes = *draft.file.answer.contents;
    if (Source::make(source->name(), bytes)->text() != source->text())
      throw changed_since_read(source->name());
    draft.splices = in_rule_bytes(bytes, std::move(splices));
  }
}

}  // namespace tare::apply
