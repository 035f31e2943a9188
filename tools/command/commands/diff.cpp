// `tare diff`: what changed between two versions, and what followed from it.
#include "runtime/analysis/diff/diff.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "runtime/analysis/diff/diff_record.h"
#include "runtime/analysis/diff/old_version.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/diff_text.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/patch_note.h"

namespace tare::cli {
namespace {

constexpr uint64_t kUsualDiffLimit = 40;

void require_two_versions(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.words;
  if (files.size() > 2) {
    throw Error(
        error(fmt::format("`tare diff` does not know what to do with `{}`", printable(files[2])))
            .suggest("it compares at most two rule files: the old, then the new"));
  }
  if (files.size() == 2 && arguments.has("--against")) {
    throw Error(error("there are two old versions: the first file, and `--against`")
                    .suggest("give one file with `--against`, or two files without it"));
  }
  if (files.size() == 1 && !arguments.has("--against") && !arguments.has("--set") &&
      !arguments.has("--scenario") && !arguments.has("--data")) {
    throw Error(error(fmt::format("there is nothing to compare `{}` with", printable(files[0])))
                    .suggest("add `--against HEAD` for the last commit, `--set` or `--data` for a "
                             "what-if, or a second rule file"));
  }
  const bool for_players = arguments.value("--for") == "players";
  if (for_players && arguments.value("--format").value_or("markdown") != "markdown") {
    throw Error(error("`--for players` writes a patch note, which is Markdown")
                    .suggest("leave out `--format`"));
  }
  if (arguments.has("--group-by") && !for_players) {
    throw Error(error("`--group-by` is a part of the patch note for players")
                    .suggest("add `--for players`"));
  }
  if (arguments.has("--why") && !for_players && arguments.value("--format") != "markdown") {
    throw Error(error("`--why` is a part of the patch note").suggest("add `--format markdown`"));
  }
}

void take_old_version(diff::SnapshotPair& pair, Evaluation& evaluation,
                      const registry::Request& request, const Arguments& arguments,
                      Console& console) {
  const std::string file = request.text("old");
  const EvaluationOptions& options = evaluation.options();
  if (request.has("against")) {
    Diagnostics warnings;
    diff::take_old_commit(pair, file, request.text("against"), allowed_files(arguments, {file}),
                          options, warnings);
    for (const Diagnostic& each : warnings) console.report({each});
  } else if (arguments.words.size() == 1 && options.data.empty()) {
    // For a what-if, the files need not be read again.
    Evaluation plain(evaluation.shared_model(), options);
    plain.borrow_rows(evaluation);
    pair.take_old(plain);
  } else {
    diff::take_old_file(pair, file, options);
  }
}

void print_diff_json(const diff::Diff& changes, std::span<const diff::Margin> margins,
                     Console& console) {
  console.print("{\"changed\": [");
  const char* separator = "";
  diff::each_change_record(changes, [&](Record record) {
    console.print(std::exchange(separator, ", ") + to_json(std::move(record)));
  });
  console.print("], " + json_line(diff::summary_record(changes, margins)).substr(1));
}

ExitStatus run_diff(const Arguments& arguments, Console& console) {
  require_two_versions(arguments);
  refuse_data_file(arguments.words.front());
  const registry::Request request =
      request_of(registry::analysis_named("diff"), arguments, arguments.words);
  const uint64_t limit = arguments.number("--limit", 0, limits::kRows).value_or(kUsualDiffLimit);
  const auto compare = [&](Evaluation& evaluation) {
    diff::SnapshotPair pair(evaluation);
    take_old_version(pair, evaluation, request, arguments, console);
    const diff::Diff changes = diff::compare(pair.before, pair.after, request.number("large"));
    const std::optional<std::string> format = arguments.value("--format");
    if (arguments.value("--for") == "players") {
      console.print(players_note(diff::player_changes(changes, pair.before, pair.after,
                                                      arguments.value("--group-by").value_or("")),
                                 arguments.value("--why").value_or("")));
    } else if (format == "json") {
      print_diff_json(changes, diff::margins_of(evaluation), console);
    } else if (format == "markdown") {
      console.print(patch_note(changes, diff::margins_of(evaluation),
                               arguments.value("--why").value_or(""), limit));
    } else {
      console.print(diff_text(changes, limit, console.style()));
    }
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words.back(), arguments, console, compare,
                         {.other_file = arguments.words.front()});
}

Choices diff_formats() { return {"text", "json", "markdown"}; }

Choices diff_readers() { return {"designers", "players"}; }

constexpr auto kDiffOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person, a script, or as a patch note (default: text)",
     .choices = diff_formats},
    {.name = "--why", .value = "TEXT", .help = "The reason to give in the patch note"},
    {.name = "--for",
     .value = "READERS",
     .help = "With `players`, a patch note of the changed inputs alone",
     .choices = diff_readers},
    {.name = "--group-by",
     .value = "COLUMN",
     .help = "Give players a heading for each value of this column"},
    {.name = "--large"},
    {.name = "--limit", .value = "N", .help = "How many changes to list per table (default: 40)"},
});

constexpr auto kDiffExamples = std::to_array<Example>({
    {"tare diff balance.tare --set units.footman.hp=500", "See what a change would do"},
    {"tare diff balance.tare --set lumber_value=1.5 --format markdown", "Draft its patch note"},
});

}  // namespace

extern constexpr Command kDiffCommand = {
    .name = "diff",
    .usage = "FILE [NEW_FILE]",
    .takes_more = true,
    .details =
        "Compares FILE with a newer rule file, with its last commit (`--against HEAD`),\n"
        "or with itself after `--set` and `--data`, which apply to the new version only.\n"
        "Exits with 0 whatever changed.",
    .options = kDiffOptions,
    .examples = kDiffExamples,
    .run = run_diff,
};

}  // namespace tare::cli
