// `tare lsp`: the language server, which an editor starts.
#include <array>

#include "tools/command/commands/evaluating.h"
#include "tools/lsp/server.h"

namespace tare::cli {
namespace {

ExitStatus run_language_server(const Arguments& arguments, Console& /*console*/) {
  lsp::serve_editor(allowed_files(arguments, {}));
}

constexpr auto kLspOptions = std::to_array<Option>({
    {.name = "--stdio", .help = "Changes nothing; some editors always give it"},
    kRootOption,
    kMaxMemoryOption,
});

constexpr auto kLspExamples = std::to_array<Example>({
    {"tare lsp", "The command to put in an editor's settings"},
    {"tare lsp --stdio", "The same, as some editors start it"},
});

}  // namespace

extern constexpr Command kLspCommand = {
    .name = "lsp",
    .summary = "Give an editor mistakes as you type, completion, values and more",
    .details =
        "An editor starts this by itself, and talks to it over standard input and output in the\n"
        "Language Server Protocol. It changes no file.",
    .options = kLspOptions,
    .examples = kLspExamples,
    .run = run_language_server,
};

}  // namespace tare::cli
