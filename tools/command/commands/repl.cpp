// `tare repl`: a prompt for formulas and declarations.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <new>

#include "support/platform/terminal.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/repl/completion.h"
#include "tools/command/repl/ctrl_c.h"
#include "tools/command/repl/entry.h"
#include "tools/command/repl/entry_reader.h"
#include "tools/command/repl/prompt_commands.h"

namespace tare::cli {
namespace {

// Nothing for `:quit`.
std::optional<ExitStatus> run_entry(std::string_view text, Session& session, Console& console) {
  const EntryKind kind = shape_of_entry(text).kind;
  if (kind == EntryKind::Command) return run_prompt_command(text, session, console);
  if (kind == EntryKind::Declarations) return session.declare(text);
  if (kind == EntryKind::Formula) session.evaluate(text);
  return ExitStatus::Fine;
}

// Gives the worst status of any entry. There is a `ctrl_c` only on a terminal.
ExitStatus run_entries(EntryReader& reader, Session& session, CtrlC* ctrl_c, Console& console) {
  ExitStatus worst = ExitStatus::Fine;
  for (;;) {
    console.hide_progress();
    console.flush();
    if (ctrl_c != nullptr) ctrl_c->forget();
    const edit::Line entry = reader.read();
    if (entry.kind != edit::Line::Kind::Text) {
      if (ctrl_c != nullptr) console.print("\n");
      if (entry.kind == edit::Line::Kind::End) return worst;
      continue;
    }
    try {
      const std::optional<ExitStatus> status = run_entry(entry.text, session, console);
      if (!status) return worst;
      worst = std::max(worst, *status);
      continue;
    } catch (const Error& failure) {
      if (ctrl_c != nullptr && ctrl_c->was_pressed()) {
        console.note("\ncancelled\n");
      } else {
        console.report(worded_for(Controls::Prompt, failure.diagnostics()));
      }
    } catch (const std::bad_alloc&) {
      console.report({error("there is not enough memory to work this out")});
    }
    worst = ExitStatus::Error;
  }
}

ExitStatus repl(const Arguments& arguments, Console& console) {
  if (arguments.words.size() > 1) {
    throw Error(error("`tare repl` takes one rule file at most")
                    .suggest("name the first, then type `import \"FILE\"` for each of the others"));
  }
  std::optional<std::string> file;
  if (!arguments.words.empty()) refuse_data_file(file.emplace(arguments.words.front()));
  EvaluationOptions options = evaluation_options(arguments, console);
  options.files = allowed_files(arguments, arguments.words);
  options.controls = Controls::Prompt;
  for (const auto& [table, path] : options.data) {
    if (path != "-") continue;
    throw Error(
        error(fmt::format("`{}` cannot come from standard input, which the prompt reads", table))
            .suggest("save the rows as a file, and name that"));
  }

  std::optional<CtrlC> ctrl_c;
  options.progress = [&](std::string_view stage, double fraction) {
    console.show_progress(stage, fraction);
    return !ctrl_c || !ctrl_c->was_pressed();
  };
  Session session(file, std::move(options), WhatIfsGiven(arguments), console);
  if (!is_terminal(stdin) || !is_terminal(stdout)) {
    EntryReader reader;
    return run_entries(reader, session, nullptr, console);
  }

  ctrl_c.emplace();
  EntryReader reader(ctrl_c->keyboard(), [&](std::string_view entry, size_t cursor) {
    try {
      return complete_at_prompt(session, entry, cursor, style_of(stdout).width);
    } catch (const std::exception&) {
      return edit::Offer{};
    }
  });
  console.print("Type a formula or a declaration. `:help` says more, and Ctrl-D leaves.\n");
  run_entries(reader, session, &*ctrl_c, console);
  return ExitStatus::Fine;
}

constexpr auto kReplExamples = std::to_array<Example>({
    {"tare repl balance.tare", "Ask questions about a rule file, and try changes"},
    {"tare repl", "Try the language with no file"},
});

}  // namespace

extern constexpr Command kReplCommand = {
    .name = "repl",
    .summary = "Type formulas and declarations, and see each answer at once",
    .usage = "[FILE]",
    .takes_more = true,
    .details =
        "A declaration replaces an earlier one of the same name, and no file is changed.\n"
        "Type `:help` at the prompt for `:set`, `:explain`, `:reload` and the rest.",
    .common_options = kSessionOptions,
    .examples = kReplExamples,
    .run = repl,
};

}  // namespace tare::cli
