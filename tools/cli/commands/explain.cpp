// `tare explain`: how one value is worked out, and what each input is worth to it.
#include "runtime/explain/explain.h"

#include <fmt/format.h>

#include "compiler/model/value_text.h"
#include "grammar/wording.h"
#include "tools/cli/commands/evaluating.h"
#include "tools/cli/output/json_line.h"
#include "tools/cli/output/table_text.h"

namespace tare::cli {

extern const Command kExplainCommand;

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

std::string signed_text(double change, Format format) {
  format.decimals.reset();
  return (change > 0 ? "+" : "") + show_value(change, format);
}

std::string marginals_text(const Explanation& explanation, Style style) {
  ResultTable table{.columns = {{.name = "input", .key = true},
                                {.name = "today"},
                                {.name = "one step"},
                                {.name = "is worth"}},
                    .total_rows = std::ssize(explanation.marginals)};
  for (const Marginal& marginal : explanation.marginals) {
    table.rows.push_back(
        {marginal.knob, show_value(marginal.today, marginal.format),
         signed_text(marginal.step, marginal.format),
         marginal.change ? signed_text(*marginal.change, explanation.tree.format) : "no answer"});
  }
  std::string text = table.rows.empty() ? "" : '\n' + table_text(table, style);
  if (explanation.has_untried_inputs) {
    text += fmt::format(
        "\nonly the nearest {} tried; it may read more\n",
        table.rows.size() == 1 ? "input was" : fmt::format("{} inputs were", table.rows.size()));
  }
  return text;
}

ExitStatus run_explain(const Arguments& arguments, Console& console) {
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    const Explanation explanation = explain(evaluation, arguments.words[1]);
    const Style style = console.style();
    console.print(arguments.value("--format") == "json"
                      ? json_line(records::explanation_record(explanation))
                      : tree_text(explanation.tree, "", style) +
                            marginals_text(explanation, style));
    return ExitStatus::Fine;
  });
}

Choices explain_formats() { return {"text", "json"}; }

constexpr auto kExplainNeeds = std::to_array<std::string_view>({"a rule file", "a cell"});

constexpr auto kExplainOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "As a tree and a table, or as JSON (default: text)",
     .choices = explain_formats},
});

constexpr auto kExplainExamples = std::to_array<Example>({
    {"tare explain balance.tare units.footman.price", "See what a point of each stat is worth"},
});

}  // namespace

constexpr Command kExplainCommand = {
    .name = "explain",
    .summary = "Show how a value is worked out, and what each input is worth",
    .usage = "FILE CELL",
    .needs = kExplainNeeds,
    .details =
        "CELL is TABLE.KEY.COLUMN, or the name of a `let`. Each input and param is moved by its\n"
        "`step:`, or else by 1, while fitted params are held still. No file is changed.",
    .options = kExplainOptions,
    .common_options = kEvaluationOptions,
    .examples = kExplainExamples,
    .run = run_explain,
};

}  // namespace tare::cli
