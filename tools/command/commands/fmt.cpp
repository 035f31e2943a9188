// `tare fmt`: lays rule files out in the one style.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "support/diagnostics/limits.h"
#include "support/platform/file_bytes.h"
#include "support/platform/glob.h"
#include "support/platform/output_file.h"
#include "support/platform/paths.h"
#include "support/text/wording.h"
#include "tools/command/options/command.h"
#include "tools/format/format.h"

namespace tare::cli {
namespace {

// In name order. Leaves out what is hidden, and links to folders, which may lead in a circle.
std::vector<std::string> rule_files_under(const std::string& folder) {
  std::vector<std::string> paths;
  try {
    for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const std::filesystem::path& path = entry->path();
      if (path.filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (path.extension() == ".tare" && entry->is_regular_file()) {
        paths.push_back(path_text(folder == "." ? path.lexically_normal() : path));
      }
    }
  } catch (const std::filesystem::filesystem_error& failure) {
    throw Error(error(fmt::format("cannot look through the folder `{}`", printable(folder)))
                    .note(failure.code().message()));
  }
  if (paths.empty()) {
    throw Error(error(fmt::format("the folder `{}` has no rule files", printable(folder)))
                    .note("the name of a rule file ends in `.tare`"));
  }
  std::ranges::sort(paths);
  return paths;
}

ExitStatus format_one_file(const std::string& path, bool only_check, Console& console) {
  std::error_code unreadable;
  if (path != "-" && std::filesystem::is_other(path, unreadable)) {
    throw Error(error(fmt::format("`{}` is neither a file nor a folder", printable(path)))
                    .suggest("to format what another program prints, pipe it to `tare fmt -`"));
  }
  auto file = std::make_optional<io::FileBytes>(path, Span{});
  // Enough to be over the limit even if every second byte is part of a Windows line end.
  const std::string before = file->text(0, 3 * limits::kSourceBytes);
  Diagnostics diagnostics;
  const std::optional<std::string> after = format_file(file->name(), before, diagnostics);
  if (!after) throw Error(diagnostics);
  if (path == "-" && !only_check) {
    console.print(*after);
  } else if (*after != before) {
    if (only_check) {
      console.print(printable(file->name()) + '\n');
      return ExitStatus::Failed;
    }
    OutputFile output(path, {});
    output.write(*after);
    file->require_unchanged();
    // Windows replaces a file in one step only once it is closed.
    file.reset();
    output.commit();
    console.note(fmt::format("formatted {}\n", printable(path)));
  }
  return ExitStatus::Fine;
}

ExitStatus format_files(const Arguments& arguments, Console& console) {
  if (arguments.words.size() > 1 && std::ranges::count(arguments.words, "-") > 0) {
    throw Error(error("`-` cannot be used with other files")
                    .suggest("format standard input with `tare fmt -` alone"));
  }
  ExitStatus worst = ExitStatus::Fine;
  // A mistake in one file does not keep the others from being formatted.
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Error& failure) {
      if (worst == ExitStatus::Error) console.note("\n");
      console.report(failure.diagnostics());
      worst = ExitStatus::Error;
    }
  };
  for (const std::string& word : arguments.words) {
    std::vector<std::string> paths;
    std::error_code unreadable;
    const bool folder = word != "-" && std::filesystem::is_directory(word, unreadable);
    // Windows' shells leave a pattern to the program.
    attempt([&] {
      paths = folder ? rule_files_under(word) : io::require_matching_files(word, {}, word);
    });
    for (const std::string& path : paths) {
      attempt([&] {
        worst = std::max(worst, format_one_file(path, arguments.has("--check"), console));
      });
    }
  }
  return worst;
}

constexpr auto kFmtNeeds = std::to_array<std::string_view>({"a rule file or a folder"});

constexpr auto kFmtOptions = std::to_array<Option>({
    {.name = "--check", .help = "Change nothing; list the files that would change"},
});

constexpr auto kFmtExamples = std::to_array<Example>({
    {"tare fmt balance.tare", "Tidy one file"},
    {"tare fmt .", "Tidy every rule file in this folder and those inside it"},
    {"tare fmt --check .", "See whether they are all tidy"},
});

}  // namespace

extern constexpr Command kFmtCommand = {
    .name = "fmt",
    .summary = "Tidy the spaces, indents and rows of rule files",
    .usage = "FILE_OR_FOLDER...",
    .needs = kFmtNeeds,
    .takes_more = true,
    .details =
        "Rewrites each file in place, keeping its comments and its meaning.\n"
        "`-` reads standard input and prints the result.\n"
        "Exits with 1 if `--check` lists a file, and 2 for a syntax error.",
    .options = kFmtOptions,
    .examples = kFmtExamples,
    .run = format_files,
};

}  // namespace tare::cli
