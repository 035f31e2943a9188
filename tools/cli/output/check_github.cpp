// The results of checks as workflow commands, which GitHub Actions shows beside the lines at fault.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <vector>

#include "grammar/wording.h"
#include "tools/cli/options/arguments.h"
#include "tools/cli/output/check_report.h"

namespace tare::cli {
namespace {

// An empty file is no place, and line 0 is the file as a whole.
struct AnnotatedPlace {
  std::string file;
  uint64_t line = 0;
};

std::string percent_encoded(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char character : text) {
    const bool plain = special.find(character) == std::string_view::npos;
    encoded += plain ? std::string(1, character) : fmt::format("%{:02X}", character);
  }
  return encoded;
}

// GitHub looks for a file from the top of the repository, wherever the step was run.
std::string repository_path(const std::string& file) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (const char* top = std::getenv("GITHUB_WORKSPACE"); top != nullptr && *top != '\0') {
    const fs::path inside = fs::relative(file, top, ignored);
    if (!inside.empty() && *inside.begin() != "..") return inside.string();
  }
  return fs::path(file).lexically_normal().string();
}

std::string annotation(std::string_view level, const AnnotatedPlace& place, std::string_view title,
                       std::string_view message) {
  const auto property = [](std::string_view text) {
    return percent_encoded(printable(text), "%:,");
  };
  std::vector<std::string> properties;
  if (!place.file.empty()) properties.push_back("file=" + property(repository_path(place.file)));
  if (place.line > 0) properties.push_back(fmt::format("line={}", place.line));
  properties.push_back("title=" + property(title));
  while (message.ends_with('\n')) message.remove_suffix(1);
  return fmt::format("::{} {}::{}\n", level, fmt::join(properties, ","),
                     percent_encoded(message, "%\r\n"));
}

AnnotatedPlace rule_place(Span span) {
  if (!span) return {};
  return {span.source->name(), static_cast<uint64_t>(span.source->locate(span.begin).line)};
}

// From "units.csv:14" or "units.xlsx, Units!C14". A file's own name may hold either mark.
AnnotatedPlace data_file_place(const std::string& place) {
  for (size_t end = place.size(); end != 0 && end != std::string::npos;
       end = place.find_last_of(":,", end - 1)) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(place.substr(0, end), ignored)) continue;
    if (place[end] != ':') return {place.substr(0, end)};
    const std::string rest = place.substr(end + 1);
    return {place.substr(0, end),
            whole_number(rest.substr(0, rest.find_first_not_of("0123456789"))).value_or(0)};
  }
  return {};
}

std::string failure_annotations(const CheckResult& check) {
  const std::string_view level = check.warn ? "warning" : "error";
  std::string text = annotation(level, rule_place(check.span), check.name,
                                fmt::format("{}\n{}", check.has_rows ? row_counts(check) : "failed",
                                            failures_text(check, "", Style{})));
  for (const CheckFailure& failure : check.failures) {
    const AnnotatedPlace place = data_file_place(failure.place);
    if (place.file.empty()) continue;
    const CheckResult alone{.condition = check.condition, .failures = {failure}};
    text += annotation(level, place, check.name, failures_text(alone, "", Style{}));
  }
  return text;
}

}  // namespace

std::string diagnostics_github(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    AnnotatedPlace place = data_file_place(diagnostic.data_place);
    if (place.file.empty() && !diagnostic.labels.empty())
      place = rule_place(diagnostic.labels.front().span);
    const std::string_view level = diagnostic.severity == Severity::Error ? "error" : "warning";
    // GitHub says the level itself.
    std::string message = render(diagnostic);
    if (const std::string start = fmt::format("{}: ", level); message.starts_with(start))
      message.erase(0, start.size());
    text += annotation(level, place, "Tare", message);
  }
  return text;
}

std::string without_github_commands(std::string text) {
  for (size_t at = text.find("##["); at != std::string::npos; at = text.find("##[", at))
    text.insert(at + 2, " ");
  return text;
}

std::string checks_github(CheckResults checks, std::string_view remark) {
  std::string text;
  for (const CheckResult& check : checks) {
    if (check.status == CheckStatus::Failed) text += failure_annotations(check);
    text += diagnostics_github(check.warnings);
  }
  if (!remark.empty()) text += annotation("notice", {}, "Tare", remark);
  return text + checks_summary(checks, Style{});
}

}  // namespace tare::cli
