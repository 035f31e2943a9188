// Spells an analysis's options for the command line, and reads them back as a request.
#include "tools/command/commands/analysis_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/analysis/records/sections.h"
#include "support/diagnostics/limits.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/table_text.h"

namespace tare::cli {
namespace {

constexpr auto kPlainOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person or a script (default: text)",
     .choices = text_or_json},
});

constexpr Command kPlainCommand = {.details = "Changes no file.", .options = kPlainOptions};

std::string sections_text(const Record& result, Style style) {
  std::string text;
  for (const records::Section& section : records::sections_of(result)) {
    ResultTable table{.name = section.title, .total_rows = std::ssize(section.rows)};
    for (const std::string& heading : section.headings) table.columns.push_back({.name = heading});
    for (const auto& row : section.rows) table.rows.emplace_back(row.begin(), row.end());
    text += (text.empty() ? "" : "\n") + table_text(table, style);
  }
  return text;
}

std::string flag_of(const registry::Option& option) {
  std::string flag = fmt::format("--{}", option.name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

Value typed_value(const registry::Option& option, const Arguments& arguments) {
  const std::string flag = flag_of(option);
  if (option.kind == registry::OptionKind::Flag) return arguments.has(flag);
  const std::span<const std::string> given = arguments.all(flag);
  if (given.empty()) return {};
  if (option.kind == registry::OptionKind::Texts) return List(given.begin(), given.end());
  if (option.kind != registry::OptionKind::Count) return given.back();
  return static_cast<double>(arguments.number(flag, 0, limits::kRows).value_or(0));
}

}  // namespace

AnalysisCommand::AnalysisCommand(const registry::Analysis& analysis, const Command* own)
    : example_line_(fmt::format("tare {} balance.tare", analysis.name)),
      needs_(kNeedsRuleFile.begin(), kNeedsRuleFile.end()),
      command_(own != nullptr ? *own : kPlainCommand) {
  options_.assign(command_.options.begin(), command_.options.end());
  size_t next_place = 0;
  for (const registry::Option& declared : analysis.options) declare(declared, next_place);
  example_ = {example_line_, analysis.summary};

  command_.name = analysis.name;
  command_.summary = analysis.summary;
  command_.needs = needs_;
  command_.options = options_;
  command_.common_options = kEvaluationOptions;
  if (command_.usage.empty()) command_.usage = usage_;
  if (command_.examples.empty()) command_.examples = std::span(&example_, 1);
  if (own != nullptr) return;
  command_.takes_formulas = needs_.size() > 1;
  command_.run = [](const Arguments& arguments, Console& console) {
    return print_plainly(registry::analysis_named(arguments.command), arguments, console);
  };
}

void AnalysisCommand::declare(const registry::Option& declared, size_t& next_place) {
  std::string before_value = " ";
  if (declared.as_word.empty()) {
    const std::string& flag = texts_.emplace_back(flag_of(declared));
    auto place = std::ranges::find(options_, flag, &Option::name);
    if (place == options_.end())
      place = options_.emplace(options_.begin() + static_cast<ptrdiff_t>(next_place++));
    *place = {.name = flag, .brief = place->brief, .value = declared.value, .help = declared.help};
    before_value = fmt::format(" {} ", flag);
  }
  if (!declared.required) return;
  if (!declared.as_word.empty()) needs_.push_back(declared.as_word);
  usage_ += fmt::format("{}{}", before_value, declared.value);
  example_line_ += fmt::format("{}'{}'", before_value, declared.example);
}

registry::Request request_of(const registry::Analysis& analysis, const Arguments& arguments,
                             std::span<const std::string> words) {
  if (arguments.has("--all-scenarios") && arguments.has("--scenario")) {
    throw Error(error("`--scenario` cannot be used with `--all-scenarios`")
                    .suggest("choose one scenario, or all of them"));
  }
  if (arguments.has("--write") && arguments.has("--scenario")) {
    throw Error(
        error("`--write` cannot be used with `--scenario`, whose changes would be saved too")
            .suggest("ask without `--write`; then put the answer in the scenario, or save it for "
                     "every scenario with `tare apply`"));
  }
  Record given;
  for (const registry::Option& option : analysis.options) {
    if (option.as_word.empty()) {
      given.push_back({std::string(option.name), typed_value(option, arguments)});
    } else if (!words.empty()) {
      given.push_back({std::string(option.name), words.front()});
      words = words.subspan(1);
    }
  }
  return {analysis, given, "--"};
}

registry::Request request_of(std::string_view analysis, const Arguments& arguments) {
  return request_of(registry::analysis_named(analysis), arguments,
                    std::span(arguments.words).subspan(1));
}

ExitStatus print_plainly(const registry::Analysis& analysis, const Arguments& arguments,
                         Console& console) {
  const registry::Request request =
      request_of(analysis, arguments, std::span(arguments.words).subspan(1));
  return with_evaluation(arguments.words[0], arguments, console,
                         [&](Evaluation& evaluation) {
                           const Record result = analysis.run(evaluation, request);
                           console.print(arguments.value("--format") == "json"
                                             ? json_line(result)
                                             : sections_text(result, console.style()));
                           return registry::says_no(result) ? ExitStatus::Failed : ExitStatus::Fine;
                         },
                         {.turns_knobs = analysis.turns_knobs});
}

}  // namespace tare::cli
