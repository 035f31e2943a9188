// The results of checks as workflow commands, which GitHub Actions shows beside the lines at fault.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <vector>

#include "runtime/tables/data_place.h"
#include "support/platform/paths.h"
#include "support/text/wording.h"
#include "tools/command/output/check_report.h"

namespace tare::cli {
namespace {

// GitHub shows this many annotations of each level for a step. The rest are only in the log.
constexpr size_t kMostShown = 10;

// An empty file is no place.
using AnnotatedPlace = io::FileLine;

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
    if (!inside.empty() && *inside.begin() != "..") return path_text(inside);
  }
  return path_text(fs::path(file).lexically_normal());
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
  return {span.source->name(), static_cast<uint32_t>(span.source->locate(span.begin).line)};
}

AnnotatedPlace data_file_place(const std::string& place) {
  return io::file_line_of(place).value_or(AnnotatedPlace{});
}

std::string_view level_of(const CheckResult& check) { return check.warn ? "warning" : "error"; }

std::string check_annotation(const CheckResult& check) {
  return annotation(level_of(check), rule_place(check.span), check.name,
                    fmt::format("{}\n{}", check.has_rows ? row_counts(check) : "failed",
                                failures_text(check, "", Style{})));
}

std::string row_annotation(const CheckResult& check, const CheckFailure& failure) {
  const AnnotatedPlace place = data_file_place(failure.place);
  if (place.file.empty()) return {};
  const CheckResult alone{.condition = check.condition, .failures = {failure}};
  return annotation(level_of(check), place, check.name, failures_text(alone, "", Style{}));
}

// The checks take turns, so that one with many failures does not crowd out the others.
std::string row_annotations(std::vector<const CheckResult*> failed) {
  std::string text;
  for (size_t turn = 0; !failed.empty(); ++turn) {
    std::erase_if(failed, [&](const CheckResult* check) { return check->failures.size() <= turn; });
    for (const CheckResult* check : failed) text += row_annotation(*check, check->failures[turn]);
  }
  return text;
}

std::string notice_of_unshown(const std::vector<const CheckResult*>& failed) {
  size_t errors = 0;
  size_t warnings = 0;
  std::string names;
  for (const CheckResult* check : failed) {
    if (++(check->warn ? warnings : errors) > kMostShown) names += '\n' + printable(check->name);
  }
  if (names.empty()) return {};
  return annotation("notice", {}, "Tare",
                    "these failed too, but GitHub has no room to mark them:" + names);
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
  std::vector<const CheckResult*> failed;
  for (const CheckResult& check : checks) {
    if (check.status == CheckStatus::Failed) failed.push_back(&check);
  }
  for (const CheckResult* check : failed) text += check_annotation(*check);
  for (const CheckResult& check : checks) text += diagnostics_github(check.warnings);
  text += row_annotations(failed) + notice_of_unshown(failed);
  if (!remark.empty()) text += annotation("notice", {}, "Tare", remark);
  return text + checks_summary(checks, Style{});
}

}  // namespace tare::cli
