// Parses, checks and formats a rule file.
#include "compiler/check/check.h"
#include "grammar/parse.h"
#include "support/platform/large_stack.h"
#include "tests/fuzz/targets/messages.h"
#include "tests/fuzz/targets/targets.h"
#include "tools/format/format.h"

namespace tare::fuzz {
namespace {

void try_formatting(const std::shared_ptr<const Source>& source) {
  Diagnostics mistakes;
  const std::string tree = to_text(parse_file(source, mistakes));
  Diagnostics refusals;
  const auto once = format_source(source, refusals);
  require(once.has_value() != has_errors(mistakes), "just the files that parse can be formatted");
  if (!once) return;
  const auto formatted = Source::make(source->name(), *once);
  require(to_text(parse_file(formatted, mistakes)) == tree, "formatting keeps the syntax tree");
  require(format_source(formatted, refusals) == once, "formatting again changes nothing");
}

std::string try_checking(const std::shared_ptr<const Source>& source, std::string_view library) {
  const RuleFiles files{.identify = [](const std::string& path) { return path; },
                        .read =
                            [&](const std::string& path) {
                              if (path != "lib.tare") throw Error(error("there is no such file"));
                              return std::string(library);
                            }};
  Diagnostics diagnostics;
  const auto model = check_program(source, files, diagnostics);
  if (!has_errors(diagnostics)) {
    // As `tare eval` would, with the commands of a language test.
    constexpr std::string_view kCommand = "#$ eval '";
    const std::string_view text = source->text();
    if (const size_t at = text.find(kCommand); at != std::string_view::npos) {
      const std::string_view rest = text.substr(at + kCommand.size());
      check_formula(*model, Source::make("formula", rest.substr(0, rest.find('\''))), diagnostics);
    }
  }
  return checked_messages(diagnostics);
}

}  // namespace

std::string try_rules(std::string_view input) {
  const auto source = Source::make("a.tare", take_until('\f', input));
  std::string messages;
  on_large_stack([&] {
    try_formatting(source);
    messages = try_checking(source, input);
  });
  return messages;
}

}  // namespace tare::fuzz
