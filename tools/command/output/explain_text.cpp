// Draws the tree and the table of an explanation.
#include "tools/command/output/explain_text.h"

#include <fmt/format.h>

#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/table_text.h"

namespace tare::cli {
namespace {

std::string line_text(const ExplainedPart& part, Style style) {
  std::string text =
      fmt::format("{} = {}", printable(part.formula),
                  style.paint(Tone::Strong, printable(show_value(part.value, part.format))));
  std::string source = part.about;
  if (!part.place.empty()) source += (source.empty() ? "" : ", ") + part.place;
  if (!source.empty()) text += style.paint(Tone::Faint, fmt::format("  ({})", printable(source)));
  return text + '\n';
}

std::string tree_text(const ExplainedPart& tree, const std::string& indent, Style style) {
  std::string text = line_text(tree, style);
  for (const ExplainedPart& part : tree.parts) {
    const bool is_last = &part == &tree.parts.back() && !tree.cut_short;
    text += indent + (is_last ? "└─ " : "├─ ");
    text += tree_text(part, indent + (is_last ? "   " : "│  "), style);
  }
  return tree.cut_short ? text + indent + "└─ and more\n" : text;
}

std::string marginals_text(const Explanation& explanation, Style style) {
  ResultTable table{.columns = {{.name = "input", .key = true},
                                {.name = "today"},
                                {.name = "one step"},
                                {.name = "is worth"}},
                    .total_rows = std::ssize(explanation.marginals)};
  for (const Marginal& marginal : explanation.marginals)
    table.rows.push_back(marginal_texts(marginal, explanation.tree.format));
  std::string text = table.rows.empty() ? "" : '\n' + table_text(table, style);
  if (explanation.has_untried_inputs) {
    text += fmt::format(
        "\nonly the nearest {} tried; it may read more\n",
        table.rows.size() == 1 ? "input was" : fmt::format("{} inputs were", table.rows.size()));
  }
  return text;
}

}  // namespace

std::string explanation_text(const Explanation& explanation, Style style) {
  return tree_text(explanation.tree, "", style) + marginals_text(explanation, style);
}

}  // namespace tare::cli
