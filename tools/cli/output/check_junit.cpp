// The results of checks as JUnit XML, which build servers show as tests.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grammar/wording.h"
#include "tools/cli/output/check_report.h"

namespace tare::cli {
namespace {

struct Escape {
  std::string_view character;
  std::string_view written;
};

// The last two are not characters to XML, however they are written.
constexpr std::array<Escape, 6> kEscapes = {{{"&", "&amp;"},
                                             {"<", "&lt;"},
                                             {">", "&gt;"},
                                             {"\"", "&quot;"},
                                             {"\xEF\xBF\xBE", "\\ufffe"},
                                             {"\xEF\xBF\xBF", "\\uffff"}}};

std::string escaped(std::string_view text) {
  std::string xml;
  while (!text.empty()) {
    const auto* escape = std::ranges::find_if(
        kEscapes, [text](const Escape& entry) { return text.starts_with(entry.character); });
    const bool plain = escape == kEscapes.end();
    xml += plain ? text.substr(0, 1) : escape->written;
    text.remove_prefix(plain ? 1 : escape->character.size());
  }
  return xml;
}

std::string attribute(std::string_view text) { return escaped(printable(text)); }

bool is_empty(const CheckResult& check) { return check.status == CheckStatus::Empty; }

// A failed `warn` does not fail the run, so it must not fail the server's build either.
std::string outcome(const CheckResult& check) {
  if (is_empty(check)) return "<skipped message=\"nothing to test\"/>";
  if (check.status == CheckStatus::Passed) return {};
  const std::string counts = check.has_rows ? row_counts(check) : "failed";
  const std::string details = escaped(failures_text(check, "", Style{}));
  if (check.warn) return fmt::format("<system-out>warning: {}\n{}</system-out>", counts, details);
  return fmt::format("<failure message=\"{}\">{}</failure>", counts, details);
}

std::string test_case(const CheckResult& check, std::string_view file) {
  std::string xml = fmt::format("    <testcase name=\"{}\" classname=\"{}\"", attribute(check.name),
                                attribute(file));
  if (check.span) {
    const Source& source = *check.span.source;
    xml += fmt::format(" file=\"{}\" line=\"{}\"", attribute(source.name()),
                       source.locate(check.span.begin).line);
  }
  const std::string inner = outcome(check);
  return xml + (inner.empty() ? "/>\n" : fmt::format(">\n      {}\n    </testcase>\n", inner));
}

}  // namespace

std::string checks_junit(CheckResults checks, std::string_view file, std::string_view remark) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
      attribute(file), checks.size(), std::ranges::count_if(checks, fails_the_run),
      std::ranges::count_if(checks, is_empty));
  for (const CheckResult& check : checks) xml += test_case(check, file);
  if (!remark.empty()) xml += fmt::format("    <system-out>{}</system-out>\n", escaped(remark));
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace tare::cli
