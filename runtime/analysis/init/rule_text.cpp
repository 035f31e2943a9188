// Spells options, columns and the first rules.
#include "runtime/analysis/init/rule_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/roles.h"
#include "runtime/tables/layout/header.h"
#include "support/text/wording.h"

namespace tare::init {
namespace {

using Texts = std::vector<std::string>;

constexpr size_t kCommentWidth = 98;
constexpr size_t kShownRows = 10;
constexpr size_t kShownColumns = 6;
constexpr size_t kShownWidth = 80;

std::string in_brackets(const Texts& options) {
  return options.empty() ? "" : fmt::format(" ({})", fmt::join(options, ", "));
}

std::string item_type(const ColumnSpec& spec) {
  switch (spec.kind) {
    case CellKind::Number:
      return spec.measure.empty() ? "number" : spec.measure;
    case CellKind::Int:
      return "int";
    case CellKind::Percent:
      return "percent";
    case CellKind::Bool:
      return "bool";
    case CellKind::Dice:
      return "dice";
    case CellKind::Choice:
      return "one of " + literal_list(spec.choices);
    case CellKind::Text:
      break;
  }
  return "text";
}

std::string filter_text(const Draft& draft) {
  for (const DraftColumn& column : draft.columns) {
    if (column.footer_labels.empty()) continue;
    return fmt::format(" where {} not in {}", column.spec.name, literal_list(column.footer_labels));
  }
  return {};
}

size_t shown_width(const DraftColumn& column) {
  size_t width = display_width(column.spec.name);
  if (column.is_number()) return width + 2;
  for (const io::Cell& cell : column.cells) width = std::max(width, display_width(cell.text));
  return width + 2;
}

// As many as fit on a screen beside the key: the first stat, the name, other stats, the rest.
Texts shown_columns(const Draft& draft, std::vector<const DraftColumn*> wanted) {
  size_t width = 0;
  for (const DraftColumn& column : draft.columns) {
    if (column.spec.key) width += shown_width(column);
    const bool leads = column.spec.name == "name" && !wanted.empty();
    wanted.insert(leads ? wanted.begin() + 1 : wanted.end(), &column);
  }
  std::set<const DraftColumn*> chosen;
  for (const DraftColumn* column : wanted) {
    if (column->left_out || column->spec.key || chosen.contains(column)) continue;
    const size_t wider = width + shown_width(*column);
    if (!chosen.empty() && (chosen.size() == kShownColumns || wider > kShownWidth)) continue;
    chosen.insert(column);
    width = wider;
  }
  Texts names;
  names.reserve(chosen.size());
  for (const DraftColumn* column : chosen) names.push_back(column->spec.name);
  return names;
}

std::string show_text(const Draft& draft, const std::vector<const DraftColumn*>& stats) {
  Texts options;
  const Texts names = shown_columns(draft, stats);
  const auto showable = std::ranges::count_if(draft.columns, [](const DraftColumn& column) {
    return !column.left_out && !column.spec.key;
  });
  if (std::ssize(names) < showable)
    options.push_back(fmt::format("columns: [{}]", fmt::join(names, ", ")));
  if (draft.rows > kShownRows) {
    if (!stats.empty()) options.push_back("sort: -" + stats.front()->spec.name);
    options.push_back(fmt::format("top: {}", kShownRows));
  }
  return fmt::format("show {}{}\n", draft.table, in_brackets(options));
}

}  // namespace

std::string literal(std::string_view text) {
  std::string spelled = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') spelled += '\\';
    if (letter == '{' || letter == '}') spelled += letter;
    spelled += letter == '\n' ? 'n' : letter;
  }
  return spelled + '"';
}

std::string literal_list(Texts texts) {
  std::ranges::transform(texts, texts.begin(), literal);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string comment(std::string_view text) {
  std::string lines;
  while (display_width(text) > kCommentWidth) {
    size_t space = text.rfind(' ');
    while (space != std::string_view::npos &&
           display_width(text.substr(0, space)) > kCommentWidth) {
      space = text.rfind(' ', space - 1);
    }
    if (space == std::string_view::npos) break;
    lines += fmt::format("# {}\n", printable(text.substr(0, space)));
    text.remove_prefix(space + 1);
  }
  return fmt::format("{}# {}\n", lines, printable(text));
}

std::string options_text(const FileOptions& options) {
  Texts parts;
  const auto add_text = [&](std::string_view name, const std::optional<std::string>& value) {
    if (value) parts.push_back(fmt::format("{}: {}", name, literal(*value)));
  };
  add_text("sheet", options.sheet);
  add_text("table", options.table);
  add_text("path", options.path);
  add_text("cells", options.cells);
  if (io::is_headerless(options)) {
    parts.emplace_back("header: none");
  } else if (options.header) {
    const auto [first, last] = *options.header;
    parts.push_back(first == last ? fmt::format("header: {}", first)
                                  : fmt::format("header: {}..{}", first, last));
  }
  if (options.skip > 0) parts.push_back(fmt::format("skip: {}", options.skip));
  if (options.transpose) parts.emplace_back("transpose: true");
  add_text("comment", options.comment);
  if (!options.missing.empty()) parts.push_back("missing: " + literal_list(options.missing));
  add_text("encoding", options.encoding);
  if (options.decimal) add_text("decimal", std::string(1, *options.decimal));
  return in_brackets(parts);
}

std::string type_text(const ColumnSpec& spec) {
  return fmt::format("{}{}{}", spec.list ? "list of " : "", item_type(spec),
                     spec.optional ? "?" : "");
}

std::string column_line(const DraftColumn& column) {
  const ColumnSpec& spec = column.spec;
  if (column.left_out) return fmt::format("  # {} is left out: {}\n", spec.name, column.remark);
  Texts options;
  if (spec.header) options.push_back("from: " + literal(*spec.header));
  if (spec.position) options.push_back(fmt::format("from: {}", *spec.position));
  if (spec.fallback) options.push_back("default: " + literal(spec.fallback->as<std::string>()));
  std::string line = (spec.key ? "  key " : "  ") + spec.name;
  if (!spec.key || spec.kind != CellKind::Text || !options.empty()) {
    line += ": " + type_text(spec);
  }
  return line + in_brackets(options) + (column.remark.empty() ? "" : "  # " + column.remark) + '\n';
}

std::string warning_text(const Draft& draft, const DraftColumn& measured,
                         std::set<std::string> taken) {
  const std::string& stat = measured.spec.name;
  taken.insert(draft.table);
  for (const DraftColumn& column : draft.columns) taken.insert(column.spec.name);
  const std::string typical = claim_name("typical_" + stat, "value", taken);
  return fmt::format(
      "# A first rule, to change or copy. A `warn` only reports; a `check` would fail the run.\n"
      "let {typical} = median({table}.{stat})\n"
      "warn \"{stat} is at most {factor} times the median\" for {row} in {table}:\n"
      "  {row}.{stat} <= {factor} * {typical}\n\n",
      fmt::arg("typical", typical), fmt::arg("table", draft.table), fmt::arg("stat", stat),
      fmt::arg("factor", outlier_factor(measured, draft)),
      fmt::arg("row", draft.table == "row" ? "item" : "row"));
}

std::string table_text(const Draft& draft) {
  std::string text = fmt::format("table {} from {}{}{} {{\n", draft.table, literal(draft.path),
                                 options_text(draft.options), filter_text(draft));
  for (const DraftColumn& column : draft.columns) text += column_line(column);
  return text + "}\n";
}

std::string rule_text(const Draft& draft) {
  std::string text =
      "# The columns were worked out from the data: correct them, and delete those you do not "
      "need.\n"
      "# A type that ends in `?` allows blank cells.\n";
  for (const std::string& note : draft.notes) text += comment("Note: " + note + '.');
  text += '\n' + table_text(draft) + '\n';
  const std::vector<const DraftColumn*> stats = ranked_stats(draft);
  if (!stats.empty()) text += warning_text(draft, *stats.front(), {});
  return text + show_text(draft, stats);
}

}  // namespace tare::init
