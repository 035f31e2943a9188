// The results of checks as a person reads them.
#include <fmt/format.h>

#include <algorithm>

#include "support/text/wording.h"
#include "tools/command/output/check_report.h"

namespace tare::cli {
namespace {

constexpr std::string_view kIndent = "       ";

struct Verdict {
  std::string_view mark;
  std::string_view summary;
  Tone tone;
};

constexpr Verdict kPassed = {"ok", "passed", Tone::Good};
constexpr Verdict kFailed = {"FAIL", "failed", Tone::Bad};
constexpr Verdict kWarned = {"WARN", "warned", Tone::Caution};
constexpr Verdict kEmpty = {"EMPTY", "had nothing to test", Tone::Caution};

const Verdict* verdict_of(const CheckResult& check) {
  if (check.status == CheckStatus::Passed) return &kPassed;
  if (check.status == CheckStatus::Empty) return &kEmpty;
  return check.warn ? &kWarned : &kFailed;
}

// "titan (The Titan) at units.csv:7"
std::string row_label(const CheckFailure& failure, Style style) {
  std::string label = style.paint(Tone::Strong, printable(failure.key));
  if (!failure.row_name.empty()) label += fmt::format(" ({})", printable(failure.row_name));
  if (!failure.place.empty()) {
    label += fmt::format("{}at {}", label.empty() ? "" : " ", printable(failure.place));
  }
  return label;
}

std::string failure_text(const CheckFailure& failure, std::string_view indent, Style style) {
  const std::string label = row_label(failure, style);
  const std::string message = printable(failure.message());
  if (label.empty() && message.empty()) return {};
  std::string text = fmt::format("{}{}{}{}\n", indent, label,
                                 label.empty() || message.empty() ? "" : ": ", message);
  if (!failure.else_text.empty() && !failure.operands.empty()) {
    const CheckFailure operands_alone{.operands = failure.operands};
    text += fmt::format("{}  {}\n", indent, printable(operands_alone.message()));
  }
  if (failure.nearest) {
    const Operand& nearest = failure.nearest->shown;
    text += fmt::format("{}  the nearest {} that would pass is {}\n", indent,
                        printable(nearest.formula), printable(nearest.value));
  }
  return text;
}

}  // namespace

std::string checks_summary(CheckResults checks, Style style) {
  if (checks.empty()) return "no errors, and no checks to run\n";
  std::vector<std::string> parts;
  for (const Verdict* verdict : {&kPassed, &kFailed, &kWarned, &kEmpty}) {
    const auto count = std::ranges::count(checks, verdict, verdict_of);
    if (count == 0) continue;
    parts.push_back(
        style.paint(verdict->tone, fmt::format("{} {}", with_commas(count), verdict->summary)));
  }
  return fmt::format("{}: {}\n", counted(std::ssize(checks), "check"), fmt::join(parts, ", "));
}

std::string row_counts(const CheckResult& check) {
  const int64_t known = check.known.value_or(0);
  if (!check.has_rows) {
    if (known > 0) return "a known failure";
    if (check.skipped > 0) return "skipped for a missing value";
    return check.waived > 0 ? "waived" : "";
  }
  std::string text = counted(check.rows, "row");
  if (check.failed > 0) text = fmt::format("{} of {} failed", with_commas(check.failed), text);
  if (known > 0) text += fmt::format(", {} known", with_commas(known));
  if (check.waived > known) text += fmt::format(", {} waived", with_commas(check.waived - known));
  if (check.skipped > 0) {
    text += fmt::format(", {} skipped for a missing value", with_commas(check.skipped));
  }
  return text;
}

std::string failures_text(const CheckResult& check, std::string_view indent, Style style) {
  std::string text;
  if (check.condition) {
    const std::string rule =
        fmt::format("{} expects {}", check.condition.place(), check.condition.one_line());
    text = fmt::format("{}{}\n", indent, style.paint(Tone::Faint, printable(rule)));
  }
  for (const CheckFailure& failure : check.failures) text += failure_text(failure, indent, style);
  const int64_t hidden = check.failed - std::ssize(check.failures);
  if (hidden > 0) {
    text += fmt::format("{}and {}; `tare check --limit {}` lists them all\n", indent,
                        counted(hidden, "more failure"), check.failed);
  }
  return text;
}

std::string checks_text(CheckResults checks, Style style) {
  std::string text;
  for (const CheckResult& check : checks) {
    const Verdict& verdict = *verdict_of(check);
    const std::string counts = row_counts(check);
    text += fmt::format("{}{}{}{}\n", style.paint(verdict.tone, verdict.mark),
                        kIndent.substr(verdict.mark.size()), printable(check.name),
                        counts.empty() ? "" : fmt::format(" ({})", counts));
    if (check.status == CheckStatus::Failed) text += failures_text(check, kIndent, style);
  }
  return text + (checks.empty() ? "" : "\n") + checks_summary(checks, style);
}

}  // namespace tare::cli
