// `tare serve`: shows the results as a live page, with a slider for each param.
#include <fmt/format.h>

#include <utility>

#include "runtime/session/live/live_evaluation.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/commands/page_what_ifs.h"
#include "tools/command/commands/watching.h"
#include "tools/command/output/patch_note.h"
#include "tools/serve/server.h"

namespace tare::cli {
namespace {

constexpr uint64_t kHighestPort = 65535;

ExitStatus serve_rules(const Arguments& arguments, Console& console) {
  const std::optional<int> port = arguments.number("--port", 0, kHighestPort);
  const WhatIfsGiven given(arguments);
  EvaluationOptions options = evaluation_options(arguments, console);
  serve::PageWork work;
  options.progress = [&work](std::string_view /*stage*/, double done) { return work.report(done); };
  refuse_streams(arguments, "tare serve");
  refuse_data_file(arguments.words[0]);

  page::Editing editing(arguments.words[0], allowed_files(arguments, arguments.words), patch_note,
                        arguments.has("--write"));
  options.files = editing.files();
  LiveEvaluation live(load_rules({.path = arguments.words[0], .files = editing.files()}),
                      std::move(options));
  serve::serve_page(live, work, editing, page_what_ifs(given, live.current()), port,
                    [&](const std::string& address) {
                      console.print(fmt::format("open {} in a browser; Ctrl-C stops\n", address));
                      console.flush();
                    });
}

constexpr auto kServeOptions = std::to_array<Option>({
    {.name = "--port",
     .value = "N",
     .help = "The port to listen on (default: 8273, or any free one)"},
    {.name = "--write", .help = "Let the page save its changes into the files"},
});

constexpr auto kServeExamples = std::to_array<Example>({
    {"tare serve balance.tare", "Move sliders, and see prices and checks follow"},
    {"tare serve balance.tare --set price_scale=1.1", "Start from a what-if"},
});

}  // namespace

extern constexpr Command kServeCommand = {
    .name = "serve",
    .summary = "Show the results as a live web page, with a slider for each param",
    .usage = "FILE",
    .needs = kNeedsRuleFile,
    .details =
        "Prints an address that only this computer can open, and runs until Ctrl-C. The page\n"
        "follows every save of a rule or data file. It changes no file without `--write`.",
    .options = kServeOptions,
    .common_options = kSessionOptions,
    .examples = kServeExamples,
    .run = serve_rules,
};

}  // namespace tare::cli
