// `tare eval`: prints the value of each formula.
#include <fmt/format.h>

#include <filesystem>

#include "grammar/parse.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/options/usage_errors.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/results_text.h"

namespace tare::cli {

extern const Command kEvalCommand;

namespace {

using Formulas = std::span<const std::string>;

constexpr std::string_view kRuleFileEnding = ".tare";

// A formula can end in `.tare` too, if that is a column.
void refuse_late_file(Formulas formulas) {
  for (const std::string& formula : formulas) {
    std::error_code ignored;
    if (formula.ends_with(kRuleFileEnding) && std::filesystem::exists(formula, ignored)) {
      throw Error(error(fmt::format("the rule file `{}` must come before the formulas", formula))
                      .suggest(fmt::format("write `tare eval {} FORMULA`", formula)));
    }
  }
}

void dump_syntax(Formulas formulas, Console& console) {
  for (const std::string& formula : formulas) {
    Diagnostics ignored;
    const auto source = Source::make("formula", formula);
    const std::string tree = to_text(parse_expression(*source, ignored));
    console.print(tree.ends_with('\n') ? tree : tree + '\n');
  }
}

// Throws the mistakes of all of them together.
std::vector<std::shared_ptr<const Formula>> compile_all(Evaluation& evaluation, Formulas formulas) {
  std::vector<std::shared_ptr<const Formula>> compiled;
  Diagnostics mistakes;
  for (const std::string& formula : formulas) {
    try {
      compiled.push_back(evaluation.compile(formula));
    } catch (const Error& failure) {
      mistakes.insert(mistakes.end(), failure.diagnostics().begin(), failure.diagnostics().end());
    }
  }
  if (!mistakes.empty()) throw Error(std::move(mistakes));
  return compiled;
}

ExitStatus eval(const Arguments& arguments, Console& console) {
  Formulas formulas = arguments.words;
  std::optional<std::string> file;
  if (formulas.front().ends_with(kRuleFileEnding)) {
    file = formulas.front();
    formulas = formulas.subspan(1);
  }
  if (formulas.empty()) throw missing_word(kEvalCommand, kEvalCommand.needs.front());
  refuse_late_file(formulas);

  const bool json = arguments.value("--format") == "json";
  return with_evaluation(file, arguments, console, [&](Evaluation& evaluation) {
    if (arguments.value("--dump") == "ast") dump_syntax(formulas, console);
    for (const auto& formula : compile_all(evaluation, formulas)) {
      const NamedValue result = evaluation.evaluate(formula);
      console.print(json ? json_line(result.value) : result_text(result, console.style()));
    }
    return ExitStatus::Fine;
  });
}

constexpr auto kEvalNeeds = std::to_array<std::string_view>({"a formula"});

constexpr auto kEvalOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "With measures, or as bare JSON values (default: text)",
     .choices = text_or_json},
});

constexpr auto kEvalExamples = std::to_array<Example>({
    {"tare eval balance.tare 'mean(units.cost)'", "Ask a question about a table"},
    {"tare eval balance.tare 'units[\"footman\"].price' --set units.footman.armor=3",
     "See what a change would be worth"},
    {"tare eval 'at_least(2d6, 7)' '1.5 min + 30 s'", "Use Tare as a calculator"},
});

}  // namespace

constexpr Command kEvalCommand = {
    .name = "eval",
    .summary = "Print the value of each formula",
    .usage = "[FILE.tare] FORMULA...",
    .needs = kEvalNeeds,
    .takes_more = true,
    .takes_formulas = true,
    .details =
        "Works out only what the formulas need, and runs no checks. Put each formula in single\n"
        "quotes. Whatever follows `--` is a formula, even if it looks like an option.",
    .options = kEvalOptions,
    .common_options = kEvaluationOptions,
    .examples = kEvalExamples,
    .run = eval,
};

}  // namespace tare::cli
