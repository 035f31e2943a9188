// Lays out the sheets in order, each with its params, tables and `let`s.
#include "runtime/analysis/init/workbook/book_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/init/roles.h"
#include "runtime/analysis/init/rule_text.h"
#include "runtime/tables/layout/header.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::init {
namespace {

constexpr size_t kLineWidth = 100;
constexpr size_t kLongestQuotedFormula = 400;

// The pieces that start at each of the marks, outside all brackets and quotes.
std::vector<std::string_view> pieces_from(std::string_view formula,
                                          std::initializer_list<std::string_view> marks) {
  std::vector<std::string_view> pieces;
  std::string open;
  size_t start = 0;
  for (size_t at = 0; at < formula.size(); ++at) {
    const char letter = formula[at];
    const std::string_view rest = formula.substr(at);
    if (open.ends_with('"')) {
      if (letter == '\\' || rest.starts_with("{{")) {
        ++at;
      } else if (letter == '"') {
        open.pop_back();
      } else if (letter == '{') {
        open += letter;
      }
    } else if (letter == '"' || letter == '(' || letter == '[') {
      open += letter;
    } else if ((letter == ')' || letter == ']' || letter == '}') && !open.empty()) {
      open.pop_back();
    } else if (open.empty() && std::ranges::any_of(marks, [&](std::string_view mark) {
                 return rest.starts_with(mark);
               })) {
      pieces.push_back(formula.substr(start, at - start));
      start = at + 1;
    }
  }
  pieces.push_back(formula.substr(start));
  return pieces;
}

// Fills lines of the first depth, and then of the second.
std::string filled_lines(std::string_view formula, const std::string& indent,
                         const std::string& further) {
  std::string lines;
  std::string line;
  for (const std::string_view piece : pieces_from(formula, {" + ", " - ", " * ", " / ", " or "})) {
    if (!line.empty() && display_width(line) + 1 + display_width(piece) > kLineWidth)
      lines += std::exchange(line, {}) + '\n';
    line.append(line.empty() ? (lines.empty() ? indent : further) : " ").append(piece);
  }
  return lines + line + '\n';
}

// As `tare fmt` indents it.
std::string definition(const std::string& indent, const std::string& head,
                       const formulas::Phrase& formula) {
  const std::string line = fmt::format("{}{} = {}", indent, head, formula.text);
  if (display_width(line) <= kLineWidth) return line + '\n';
  const std::string inner = indent + "  ";
  std::string lines = indent + head + " =\n";
  if (formula.binds != formulas::Binds::If) return lines + filled_lines(formula.text, inner, inner);
  for (const std::string_view arm : pieces_from(formula.text, {" else "})) {
    const bool fits = inner.size() + display_width(arm) <= kLineWidth;
    for (const std::string_view part : fits ? std::vector{arm} : pieces_from(arm, {" then "}))
      lines += filled_lines(part, inner, inner + "  ");
  }
  return lines;
}

std::string indented(const std::string& lines, std::string_view indent) {
  std::string all;
  for (const char letter : lines) {
    if (all.empty() || all.back() == '\n') all += indent;
    all += letter;
  }
  return all;
}

std::string quoted_formula(Book& book, CellId cell) {
  std::string text = book.formula_text(cell);
  std::ranges::replace_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  size_t end = 0;
  while (end < text.size() && end < kLongestQuotedFormula)
    end += utf8::first(std::string_view(text).substr(end)).bytes;
  return end < text.size() ? text.substr(0, end) + "..." : text;
}

// With the type that its formula gives.
DraftColumn as_computed(DraftColumn column, const formulas::Sort& sort) {
  const bool is_percent = column.spec.kind == CellKind::Percent && !column.left_out;
  column.spec.kind = sort.kind == formulas::Sort::Text
                         ? CellKind::Text
                         : (sort.kind == formulas::Sort::Bool
                                ? CellKind::Bool
                                : (is_percent ? CellKind::Percent : CellKind::Number));
  column.spec.optional = sort.gap != formulas::Sort::Never;
  column.spec.list = column.left_out = false;
  column.spec.header = column.header;
  column.spec.fallback.reset();
  column.remark.clear();
  return column;
}

class BookWriter {
 public:
  BookWriter(Book& book, const BookDraft& draft) : book_(book), draft_(draft) {
    for (const Carried& one : draft.formulas) {
      carried_[one.name] = &one;
      if (!one.formula) continue;
      needs_.names.insert(one.needs.names.begin(), one.needs.names.end());
      needs_.lines.insert(one.needs.lines.begin(), one.needs.lines.end());
      needs_.functions.insert(one.needs.functions.begin(), one.needs.functions.end());
    }
  }

  BookText run() {
    add(
        comment("The tables and their columns were worked out from the workbook: correct them, and "
                "delete those you do not need. A type that ends in `?` allows blank cells."));
    if (!needs_.names.empty())
      add(
          comment("Each formula gives the results that the workbook has saved. In a column with "
                  "`from:` and a formula, a value that is typed in a cell overrides the formula."));
    for (const std::string& note : draft_.notes) add(comment("Note: " + note + '.'));
    for (size_t sheet = 0; sheet < book_.sheet_count(); ++sheet) add_sheet(sheet);
    if (!needs_.functions.empty()) add("\n");
    for (const auto& [name, declaration] : needs_.functions) add(declaration + '\n');
    add_first_rule();
    const FormulaReport report = formula_report(book_, draft_);
    if (report.total > 0) add('\n' + comment(report.summary()));
    return std::move(out_);
  }

 private:
  void add(const std::string& text, const Carried* owner = nullptr) {
    out_.owners[out_.text.size()] = owner;
    out_.text += text;
  }

  const Carried* carried(const formulas::MappedName& name) const {
    const auto found = carried_.find(&name);
    return found == carried_.end() ? nullptr : found->second;
  }

  std::string why_left(const Carried& one) const {
    return comment(fmt::format("{} has `{}`, which is not carried over, because {}.",
                               book_.name_of(one.culprit), quoted_formula(book_, one.culprit),
                               one.reason));
  }

  void add_sheet(size_t sheet) {
    add_values(sheet, false);
    for (size_t at = 0; at < draft_.tables.size(); ++at) {
      if (draft_.mapping.tables[at].sheet == sheet)
        add_table(draft_.tables[at], draft_.mapping.tables[at]);
    }
    add_values(sheet, true);
  }

  void add_values(size_t sheet, bool of_formulas) {
    bool is_first = true;
    for (const BookValue& value : draft_.values) {
      const formulas::MappedName& name = draft_.mapping.values.at(value.cell);
      const Carried* one = carried(name);
      if (value.cell.sheet != sheet || (one != nullptr) != of_formulas) continue;
      if (std::exchange(is_first, false)) add("\n");
      if (one != nullptr && one->formula) {
        const bool is_percent = as_computed(value.input, name.sort).spec.kind == CellKind::Percent;
        add(definition(
                "",
                "let " + name.name +
                    (is_percent ? ": " + type_text(as_computed(value.input, name.sort).spec) : ""),
                *one->formula),
            one);
        continue;
      }
      if (one != nullptr) add(why_left(*one));
      // A saved result that nothing reads would only stand in the way of what-ifs.
      if (one != nullptr && (value.input.left_out || !needs_.names.contains(&name))) {
        add("\n");
        continue;
      }
      if (!value.remarks.empty()) add(comment(value.remarks));
      const std::string in_sheet =
          book_.sheet_count() > 1 ? "sheet: " + literal(book_.sheet_name(sheet)) + ", " : "";
      add(fmt::format("param {}: {} from {} ({}cell: \"{}\")\n", name.name,
                      type_text(value.input.spec), literal(draft_.path), in_sheet,
                      io::address_text(value.cell.address)));
    }
    if (out_.text.ends_with("\n\n")) out_.text.pop_back();
  }

  void add_table(const BookTable& table, const formulas::MappedTable& mapped) {
    const Draft& draft = table.draft;
    const size_t start = out_.text.size();
    add("\n");
    for (const std::string& note : draft.notes) add(comment("Note: " + note + '.'));
    add(fmt::format("table {} from {}{}{} {{\n", draft.table, literal(draft_.path),
                    options_text(draft.options),
                    table.filter.empty() ? "" : " where " + table.filter));
    const bool only_formulas = std::ranges::all_of(
        mapped.fields, [&](const auto& field) { return carried(field.second) != nullptr; });
    if (table.filters_by_line || needs_.lines.contains(&mapped) || (only_formulas && !mapped.key)) {
      add(column_line({.spec = {.name = mapped.line_column,
                                .header = std::string(io::kRowColumn),
                                .kind = CellKind::Int,
                                .key = !mapped.key}}));
    }
    for (const DraftColumn& column : draft.columns) {
      const formulas::MappedName& name = mapped.fields.at(column.position);
      const Carried* one = carried(name);
      if (one != nullptr && one->formula) {
        const std::string line = column_line(as_computed(column, name.sort));
        add(definition("  ", line.substr(2, line.size() - 3), *one->formula), one);
        continue;
      }
      if (one != nullptr) add(indented(why_left(*one), "  "));
      add(column_line(column));
    }
    add("}\n");
    out_.tables[&table] = {start, out_.text.size()};
  }

  // On the table with the most formulas, or else the most cells.
  void add_first_rule() {
    std::optional<Draft> main;
    std::pair<size_t, size_t> best;
    for (size_t at = 0; at < draft_.tables.size(); ++at) {
      Draft draft = draft_.tables[at].draft;
      std::pair<size_t, size_t> weight{0, draft.rows * draft.columns.size()};
      for (DraftColumn& column : draft.columns) {
        const formulas::MappedName& name = draft_.mapping.tables[at].fields.at(column.position);
        if (carried(name) == nullptr || !carried(name)->formula) continue;
        column = as_computed(column, name.sort);
        weight.first += carried(name)->cells.size();
      }
      if (weight <= best || ranked_stats(draft).empty()) continue;
      best = weight;
      main = std::move(draft);
    }
    if (!main) return;
    const std::string rule = warning_text(*main, *ranked_stats(*main).front(), draft_.taken);
    add('\n' + rule.substr(0, rule.size() - 1));
  }

  Book& book_;
  const BookDraft& draft_;
  std::map<const formulas::MappedName*, const Carried*> carried_;
  formulas::Needs needs_;
  BookText out_;
};

}  // namespace

BookText book_text(Book& book, const BookDraft& draft) { return BookWriter(book, draft).run(); }

FormulaReport formula_report(Book& book, const BookDraft& draft) {
  FormulaReport report;
  for (size_t sheet = 0; sheet < book.sheet_count(); ++sheet)
    report.total += book.sheet(sheet).formulas.size();
  size_t unread = report.total;
  for (const Carried& one : draft.formulas) {
    const size_t cells = one.cells.size() + one.spare_cells;
    unread -= cells;
    if (one.formula) {
      report.carried += cells;
    } else {
      report.left.push_back(
          {(one.table ? draft.tables[*one.table].draft.table + '.' : "") + one.name->name,
           book.name_of(one.culprit), cells, one.reason});
    }
  }
  if (unread > 0) report.left.push_back({.cells = unread, .reason = "they are on other sheets"});
  return report;
}

}  // namespace tare::init
