// Runs each .tare file under this folder with the commands that it carries; see
// docs/development.md for how they are written.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/support/difference.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

constexpr std::string_view kCommand = "#$ ";
constexpr std::string_view kStatus = "#? exit ";
constexpr std::string_view kOut = "#>";
constexpr std::string_view kErr = "#!";
constexpr std::string_view kMistake = "# wrong";

using Lines = std::vector<std::string>;

bool is_output(const std::string& line) { return line.starts_with(kOut) || line.starts_with(kErr); }
bool is_command(const std::string& line) { return line.starts_with(kCommand); }

std::string marked(std::string_view mark, const std::string& output) {
  std::string text;
  for (const std::string& line : lines_of(output)) {
    text += fmt::format("{}{}{}\n", mark, line.empty() ? "" : " ", line);
  }
  if (!output.empty() && !output.ends_with('\n')) text += fmt::format("{} (no line end)\n", mark);
  return text;
}

std::string transcript(const Outcome& outcome) {
  return marked(kOut, outcome.out) + marked(kErr, outcome.err);
}

Outcome run_with(const std::string& file, const std::string& command, std::string_view options) {
  Lines words = split_words(command);
  Lines inserted = split_words(options);
  inserted.push_back(file);
  words.insert(words.begin() + 1, inserted.begin(), inserted.end());
  return run_tare(words);
}

// The status is written by hand and never updated, so that an update cannot accept a failed check.
Outcome run_on_both_engines(const std::string& file, const std::string& command, int status) {
  INFO(kCommand << command);
  Outcome interpreted = run_with(file, command, "--engine interp --threads 1");
  const Outcome compiled = run_with(file, command, "--engine jit");
  const std::string disagreement = difference(transcript(interpreted), transcript(compiled));
  if (!disagreement.empty() || compiled.status != interpreted.status) {
    FAIL_CHECK("interp (-) and jit (+) exit with " << interpreted.status << " and "
                                                   << compiled.status << "\n"
                                                   << disagreement);
  }
  INFO(transcript(interpreted));
  CHECK(interpreted.status == status);
  return interpreted;
}

// The line that each error points at first; 0 for one that points at no line of the file.
std::vector<int> blamed_lines(const std::string& file, const std::string& diagnostics) {
  const std::string arrow = fmt::format("--> {}:", file);
  std::vector<int> blamed;
  bool open = false;
  for (const std::string& line : lines_of(diagnostics)) {
    if (line.starts_with("error")) {
      blamed.push_back(0);
      open = true;
    } else if (const size_t at = line.find(arrow); open && at != std::string::npos) {
      blamed.back() = std::stoi(line.substr(at + arrow.size()));
      open = false;
    }
  }
  std::ranges::sort(blamed);
  return blamed;
}

void check_marked_mistakes(const std::string& file, const Lines& lines, const std::string& err) {
  std::vector<int> marked_as_wrong;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!is_output(lines[i]) && lines[i].ends_with(kMistake))
      marked_as_wrong.push_back(static_cast<int>(i) + 1);
  }
  if (!marked_as_wrong.empty()) CHECK(blamed_lines(file, err) == marked_as_wrong);
}

// The file as it should read: each command followed by what it prints.
std::string with_fresh_output(const std::string& file, Lines lines) {
  if (std::ranges::none_of(lines, is_command)) lines.insert(lines.end(), {"", "#$ run"});
  std::string text;
  std::string all_errors;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_output(lines[i])) continue;
    text += lines[i] + '\n';
    if (!is_command(lines[i])) continue;
    const std::string command = lines[i].substr(kCommand.size());
    int status = 0;
    if (i + 1 < lines.size() && lines[i + 1].starts_with(kStatus)) {
      text += lines[++i] + '\n';
      status = std::stoi(lines[i].substr(kStatus.size()));
    }
    const Outcome outcome = run_on_both_engines(file, command, status);
    text += transcript(outcome);
    all_errors += outcome.err;
  }
  check_marked_mistakes(file, lines, all_errors);
  return text;
}

void run_file(const fs::path& path) {
  const WorkingFolder inside(path.parent_path());
  const std::string written = read_file(path);
  const std::string fresh = with_fresh_output(path.filename(), lines_of(written));
  if (updating()) {
    if (fresh != written) write_file(path, fresh);
  } else if (std::ranges::none_of(lines_of(written), is_output)) {
    FAIL_CHECK("it expects nothing; run `scripts/test --update` and read what that writes");
  } else if (fresh != written) {
    FAIL_CHECK("expected (-) and printed (+) differ " << difference(written, fresh));
  }
}

}  // namespace

TEST_CASE("language files print what they expect") {
  const fs::path folder = project_root() / "tests/language";
  const auto files = files_under(folder, ".tare");
  REQUIRE(!files.empty());
  for (const fs::path& path : files) {
    const std::string name = path.lexically_relative(folder);
    const bool only_imported = name.find("/lib/") != std::string::npos;
    if (only_imported || !selected(path)) continue;
    DYNAMIC_SECTION(name) { run_file(path); }
  }
}

}  // namespace tare::test
