// A failing check becomes a diagnostic on its first line, with a note for each row.
#include "tools/lsp/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "support/text/wording.h"

namespace tare::lsp {
namespace {

std::string failing_row(const CheckFailure& failure) {
  std::string text = failure.key;
  if (!failure.row_name.empty()) text += fmt::format(" ({})", failure.row_name);
  const std::string message = failure.message();
  return printable(text + (text.empty() || message.empty() ? "" : ": ") + message);
}

Finding failing_check(const CheckResult& check) {
  std::string message = fmt::format("\"{}\" fails", printable(check.name));
  if (check.has_rows)
    message += fmt::format(" for {} of {}", with_commas(check.failed), counted(check.rows, "row"));
  Finding finding{check.warn ? warning(message) : error(message)};
  Span first_line = check.span;
  if (const size_t end = first_line.text().find('\n'); end != std::string_view::npos)
    first_line.end = first_line.begin + static_cast<uint32_t>(end);
  finding.diagnostic.at(first_line);
  for (const CheckFailure& failure : check.failures) {
    const std::string row = failing_row(failure);
    if (!row.empty()) finding.diagnostic.note(row);
    if (!failure.place.empty()) finding.links.push_back({failure.place, row});
  }
  const int64_t unlisted = check.failed - std::ssize(check.failures);
  if (unlisted > 0) finding.diagnostic.note("and " + counted(unlisted, "more failure"));
  return finding;
}

}  // namespace

Findings findings_of(const Diagnostics& diagnostics) {
  Findings findings;
  for (const Diagnostic& diagnostic : diagnostics) {
    Finding& finding = findings.emplace_back(Finding{diagnostic});
    if (!diagnostic.data_place.empty())
      finding.links.push_back({diagnostic.data_place, diagnostic.message});
  }
  return findings;
}

Findings findings_of(const std::vector<CheckResult>& checks) {
  Findings findings;
  for (const CheckResult& check : checks) {
    if (check.status == CheckStatus::Failed) findings.push_back(failing_check(check));
    std::ranges::move(findings_of(check.warnings), std::back_inserter(findings));
  }
  return findings;
}

std::string full_message(const Diagnostic& diagnostic) {
  std::string text = diagnostic.message;
  if (!diagnostic.data_place.empty()) text = fmt::format("{}: {}", diagnostic.data_place, text);
  for (const Label& label : diagnostic.labels) {
    // Editors differ in whether they show related places, so short ones are quoted here too.
    constexpr size_t kLongestQuoted = 40;
    const std::string quoted = label.span.one_line();
    if (label.text.empty()) continue;
    if (!quoted.empty() && quoted.size() <= kLongestQuoted) {
      text += fmt::format("\n`{}`: {}", quoted, label.text);
    } else if (&label == &diagnostic.labels.front()) {
      text += "\n" + label.text;
    }
  }
  for (const std::string& note : diagnostic.notes) text += "\n" + note;
  if (!diagnostic.help.empty()) text += "\nhelp: " + diagnostic.help;
  return text;
}

}  // namespace tare::lsp
