// The results of checks as JUnit XML, which build servers show as tests.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "support/text/wording.h"
#include "tools/command/output/check_report.h"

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

// As attributes. A server knows a case by its name, and of two alike may show only one.
std::vector<std::string> case_names(CheckResults checks) {
  std::vector<std::string> names;
  for (const CheckResult& check : checks) names.push_back(attribute(check.name));
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, int> uses;
  for (std::string& name : names) {
    int& number = uses[name];
    if (++number == 1) continue;
    while (!taken.insert(fmt::format("{} ({})", name, number)).second) ++number;
    name += fmt::format(" ({})", number);
  }
  return names;
}

std::string test_case(const CheckResult& check, std::string_view name, std::string_view file) {
  std::string xml =
      fmt::format("    <testcase name=\"{}\" classname=\"{}\"", name, attribute(file));
  if (check.span) {
    const Source& source = *check.span.source;
    xml += fmt::format(" file=\"{}\" line=\"{}\"", attribute(source.name()),
                       source.locate(check.span.begin).line);
  }
  const std::string inner = outcome(check);
  return xml + (inner.empty() ? "/>\n" : fmt::format(">\n      {}\n    </testcase>\n", inner));
}

struct CaseCounts {
  size_t tests = 0;
  ptrdiff_t failures = 0;
  ptrdiff_t errors = 0;
  ptrdiff_t skipped = 0;
};

std::string suite(std::string_view file, const CaseCounts& counts, std::string_view cases) {
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n"
      "{}  </testsuite>\n</testsuites>\n",
      attribute(file), counts.tests, counts.failures, counts.errors, counts.skipped, cases);
}

}  // namespace

std::string checks_junit(CheckResults checks, std::string_view file, std::string_view remark) {
  const std::vector<std::string> names = case_names(checks);
  std::string xml;
  for (size_t at = 0; at < checks.size(); ++at) xml += test_case(checks[at], names[at], file);
  if (!remark.empty()) xml += fmt::format("    <system-out>{}</system-out>\n", escaped(remark));
  return suite(file,
               {.tests = checks.size(),
                .failures = std::ranges::count_if(checks, fails_the_run),
                .skipped = std::ranges::count_if(checks, is_empty)},
               xml);
}

std::string error_junit(std::string_view file, std::string_view message) {
  const std::string_view first_line = message.substr(0, message.find('\n'));
  std::string details;
  while (!message.empty()) {
    const std::string_view line = message.substr(0, message.find('\n'));
    details += attribute(line) + '\n';
    message.remove_prefix(std::min(line.size() + 1, message.size()));
  }
  return suite(file, {.tests = 1, .errors = 1},
               fmt::format("    <testcase name=\"the rules can be run\" classname=\"{}\">\n"
                           "      <error message=\"{}\">{}</error>\n    </testcase>\n",
                           attribute(file), attribute(first_line), details));
}

}  // namespace tare::cli
