// Names every analysis. Each is declared by a file of `declarations/`.
#include "runtime/analysis/registry/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/analysis/records/fields.h"
#include "runtime/session/evaluation.h"
#include "support/text/wording.h"

namespace tare::registry {

extern const Analysis kCheck, kExplain, kFit, kSuggest, kSolve, kTune, kApply, kSweep, kDiff,
    kGenerate;

namespace {

constexpr std::array kAnalyses = {&kCheck, &kExplain, &kFit,   &kSuggest, &kSolve,
                                  &kTune,  &kApply,   &kSweep, &kDiff,    &kGenerate};

Record option_description(const Option& option) {
  // In the order of `OptionKind`.
  constexpr std::array kKinds = {"text", "texts", "count", "share", "flag", "seconds"};
  return {{"name", std::string(option.name)},
          {"kind", std::string(kKinds.at(static_cast<size_t>(option.kind)))},
          {"required", option.required},
          {"help", std::string(option.help)},
          {"example", std::string(option.example)},
          {"reads_files", option.reads_files},
          {"writes_files", option.writes_files}};
}

Record analysis_description(const Analysis* analysis) {
  return {{"name", std::string(analysis->name)},
          {"summary", std::string(analysis->summary)},
          {"options", records::list_of(analysis->options, option_description)},
          {"writes_files", analysis->writes_files}};
}

}  // namespace

std::span<const Analysis* const> analyses() { return kAnalyses; }

const Analysis& analysis_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Analysis* analysis : analyses()) {
    if (analysis->name == name) return *analysis;
    names.emplace_back(analysis->name);
  }
  throw Error(error(fmt::format("there is no analysis called `{}`", printable(name)))
                  .suggest(name_help(name, names, "the analyses")));
}

Record analyze(const Analysis& analysis, Evaluation& evaluation, const Request& request) {
  if (analysis.turns_knobs) return analysis.run(*evaluation.copy(), request);
  return analysis.run(evaluation, request);
}

bool says_no(const Record& result) {
  return std::ranges::any_of(result, [](const Field& field) {
    return (field.name == "ok" || field.name == "found") && field.value == Value(false);
  });
}

List descriptions() { return records::list_of(analyses(), analysis_description); }

}  // namespace tare::registry
