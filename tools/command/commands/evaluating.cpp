// Sets up an evaluation from the common options.
#include "tools/command/commands/evaluating.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>
#include <memory>
#include <utility>

#include "grammar/parse.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/session/knobs.h"
#include "runtime/tables/formats.h"
#include "support/diagnostics/limits.h"
#include "support/platform/root_folder.h"
#include "support/text/wording.h"
#include "tools/command/commands/watching.h"
#include "tools/command/output/table_text.h"

namespace tare::cli {
namespace {

template <class T>
struct Named {
  std::string_view name;
  T value;
};

constexpr auto kEngines =
    std::to_array<Named<EngineChoice>>({{"auto", EngineChoice::Auto},
                                        {"jit", EngineChoice::Jit},
                                        {"interp", EngineChoice::Interpreter}});

// The syntax tree is printed here, before there is an evaluation.
constexpr auto kDumps = std::to_array<Named<Dump>>({{"ast", Dump::None},
                                                    {"plan", Dump::Plan},
                                                    {"ir", Dump::Ir},
                                                    {"llvm", Dump::Llvm},
                                                    {"asm", Dump::Assembly}});

Choices names_of(const auto& table) {
  Choices names;
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

// The first entry stands for an option that was not given.
auto chosen(const auto& table, const std::optional<std::string>& name) {
  for (const auto& entry : table) {
    if (name == entry.name) return entry.value;
  }
  return table.front().value;
}

int jit_lanes() {
  const char* text = std::getenv("TARE_JIT_LANES");
  if (text == nullptr || *text == '\0') return 0;
  const uint64_t lanes = whole_number(text).value_or(0);
  if (lanes == 2 || lanes == 4 || lanes == 8) return static_cast<int>(lanes);
  throw Error(
      error(fmt::format("`TARE_JIT_LANES` cannot be `{}`", text))
          .suggest("set it to 2, 4 or 8, or unset it for the widest that this machine has"));
}

std::map<std::string, std::string> data_files(const Arguments& arguments) {
  std::map<std::string, std::string> files;
  for (const auto& [table, path] : assignments(arguments, "--data", "units=new.csv")) {
    if (path.empty()) {
      throw Error(error(fmt::format("`--data` names no file for `{}`", table))
                      .suggest(fmt::format("write it as `--data {}=new.csv`", table)));
    }
    if (!files.emplace(table, path).second) {
      throw Error(error(fmt::format("`--data` names two files for `{}`", table))
                      .suggest("a table is read from one file; leave the other out"));
    }
  }
  return files;
}

// Whatever is wrong with the file is reported when it is loaded.
void dump_syntax(const std::string& file, const FileAccess& files, Console& console) {
  if (files && files(file).refusal) return;
  std::error_code problem;
  if (std::filesystem::file_size(file, problem) > limits::kSourceBytes || problem) return;
  std::ifstream stream(file, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(stream), {});
  Diagnostics ignored;
  console.print(to_text(parse_file(Source::make(file, text), ignored)));
  console.flush();
}

ResultTable timings_table(std::span<const StageTiming> timings) {
  const Format milliseconds{.measure = "ms", .decimals = 2};
  ResultTable table{.columns = {{.name = "stage"},
                                {.name = "engine"},
                                {.name = "items", .numeric = true},
                                {.name = "compile", .format = milliseconds, .numeric = true},
                                {.name = "run", .format = milliseconds, .numeric = true}}};
  for (const StageTiming& timing : timings) {
    table.rows.push_back({timing.stage, timing.engine, static_cast<double>(timing.items),
                          timing.compile_seconds * 1000, timing.run_seconds * 1000});
  }
  return table;
}

}  // namespace

Choices engine_names() { return names_of(kEngines); }
Choices dump_names() { return names_of(kDumps); }
Choices text_or_json() { return {"text", "json"}; }

FileAccess allowed_files(const Arguments& arguments, std::vector<std::string> rule_files) {
  const std::optional<std::string> root = arguments.value("--root");
  if (!root) return {};
  std::vector<std::string> named = std::move(rule_files);
  for (const auto& [table, path] : data_files(arguments)) named.push_back(path);
  if (const auto baseline = arguments.value("--baseline")) named.push_back(*baseline);
  return io::confined_to(*root, named);
}

EvaluationOptions evaluation_options(const Arguments& arguments, Console& console) {
  return {
      .engine = chosen(kEngines, arguments.value("--engine")),
      .threads = static_cast<int>(arguments.number("--threads", 1, limits::kThreads).value_or(0)),
      .jit_lanes = jit_lanes(),
      .seed = arguments.number("--seed", 0, std::numeric_limits<uint64_t>::max()).value_or(0),
      .data = data_files(arguments),
      .dump = chosen(kDumps, arguments.value("--dump")),
      .write_dump =
          [&console](std::string_view text) {
            console.print(text);
            console.flush();
          },
      .progress =
          [&console](std::string_view stage, double fraction) {
            console.show_progress(stage, fraction);
            return true;
          },
  };
}

WhatIfsGiven::WhatIfsGiven(const Arguments& arguments)
    : scenarios(arguments.all("--scenario").begin(), arguments.all("--scenario").end()),
      settings(assignments(arguments, "--set", "units.footman.armor=3")) {}

Settings WhatIfsGiven::apply(Evaluation& evaluation) const {
  Settings made;
  const auto keep = [&](Settings more) { std::ranges::move(more, std::back_inserter(made)); };
  for (const auto& [knob, value] : scenarios.empty() ? std::vector<Assignment>() : settings) {
    if (must_be_given(evaluation.model(), knob)) evaluation.set(knob, value);
  }
  for (const std::string& name : scenarios) keep(evaluation.choose_scenario(name));
  for (const auto& [left, right] : settings) keep(evaluation.change(left, right));
  return made;
}

// Designers often start from the spreadsheet, whose every line would be a syntax error.
void refuse_data_file(const std::string& file) {
  if (!io::is_named_as_data(file)) return;
  throw Error(error(fmt::format("`{}` is a data file, not a rule file", file))
                  .suggest(fmt::format("run a `.tare` file that reads it with `table NAME from "
                                       "\"{}\" {{ ... }}`",
                                       file)));
}

ExitStatus with_evaluation(const std::optional<std::string>& file, const Arguments& arguments,
                           Console& console, const std::function<ExitStatus(Evaluation&)>& work,
                           const EvaluationUse& use) {
  EvaluationOptions options = evaluation_options(arguments, console);
  options.wind_up = use.wind_up;
  if (file) refuse_data_file(*file);
  const FileAccess allowed =
      allowed_files(arguments, {file.value_or("."), use.other_file.value_or(".")});
  ExitStatus status = ExitStatus::Fine;
  const auto run_once = [&](const FileAccess& files) {
    if (file && arguments.value("--dump") == "ast") dump_syntax(*file, files, console);
    options.files = files;
    auto evaluation = std::make_unique<Evaluation>(
        file ? load_model(*file, files) : compile_model("no file", ""), options);
    if (!use.sets_knobs) WhatIfsGiven(arguments).apply(*evaluation);
    // A watch tells what changed in the files, not in the values that were tried.
    auto untouched = use.turns_knobs && arguments.has("--watch") ? evaluation->copy() : nullptr;
    status = work(*evaluation);
    for (const Diagnostic& note : evaluation->reading_notes()) {
      const std::string place =
          note.data_place.empty() ? note.labels.front().span.place() : note.data_place;
      console.note(fmt::format("note: {}: {}\n", printable(place), note.message));
    }
    if (const Diagnostics drift = evaluation->drift(); !drift.empty()) console.report(drift);
    if (arguments.has("--timings")) {
      console.note('\n' + table_text(timings_table(evaluation->timings()), Style{}));
    }
    return untouched ? std::move(untouched) : std::move(evaluation);
  };
  if (arguments.has("--watch")) {
    if (!file) {
      throw Error(error("`--watch` has no file to watch").suggest("name a rule file first"));
    }
    if (use.writes_files) {
      throw Error(error("`--watch` cannot go with writing, which would set it off again and again")
                      .suggest("take `--watch` out"));
    }
    // No save could mend a `--set` that is mistyped.
    const WhatIfsGiven well_formed(arguments);
    watch(arguments, allowed, console, run_once);
  }
  run_once(allowed);
  return status;
}

ExitStatus status_of_checks(CheckResults checks) {
  return std::ranges::any_of(checks, fails_the_run) ? ExitStatus::Failed : ExitStatus::Fine;
}

ExitStatus conclude_checks(CheckResults checks, Console& console) {
  console.report(records::warnings_of(checks));
  return status_of_checks(checks);
}

}  // namespace tare::cli
