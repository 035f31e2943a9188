// Runs every code block of the README, the docs and the examples' pages; docs/development.md lists
// the kinds of block.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <set>

#include "tests/support/difference.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"
#include "tools/command/commands/commands.h"
#include "tools/command/options/usage_errors.h"

namespace tare::test {
namespace {

constexpr std::string_view kFence = "```";

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

struct Block {
  std::vector<std::string> words;  // after the opening fence: "tare", "file=a.tare"
  std::string body;

  std::string kind() const { return words.empty() ? "" : words.front(); }

  std::optional<std::string> setting(const std::string& name) const {
    for (const std::string& word : words) {
      if (word.starts_with(name + "=")) return word.substr(name.size() + 1);
    }
    return std::nullopt;
  }
};

// Runs one page's blocks in order, in a folder that holds a copy of the examples.
class PageRun {
 public:
  explicit PageRun(const fs::path& page) {
    folder_.copy_in(project_root() / "examples", "examples");
    const fs::path home = page.parent_path();
    if (home.parent_path() == project_root() / "examples") folder_.copy_in(home);
  }

  // Returns what the block should hold.
  std::string run(const Block& block) {
    std::erase_if(unused_, [&](const std::string& name) { return holds(block.body, name); });
    if (block.kind() == "console") return run_console(block);
    if (block.setting("file") || block.setting("append")) {
      save(block);
    } else if (const auto source = block.setting("from")) {
      CHECK(holds(read_file(*source), block.body));
    } else if (block.kind() == "tare") {
      run_alone(block);
    } else if (block.kind() == "sh") {
      check_paths(block);
    } else if (block.kind() != "text" && block.kind() != "python" && block.kind() != "js") {
      // tests/python and tests/ports run the last two.
      FAIL_CHECK("no test knows this kind of block, or it is data that is not saved with `file=`");
    }
    return block.body;
  }

  const std::set<std::string>& saved_but_unused() const { return unused_; }

 private:
  void save(const Block& block) {
    const auto appended = block.setting("append");
    const std::string name = appended.value_or(block.setting("file").value_or(""));
    write_file(name, (appended ? read_file(name) + '\n' : "") + block.body);
    unused_.insert(name);
  }

  static void run_alone(const Block& block) {
    write_file("block.tare", block.body);
    const Outcome outcome = run_line("run block.tare", {.merged = true});
    INFO(outcome.out);
    CHECK(outcome.status == 0);
  }

  static void check_paths(const Block& block) {
    std::string spaced = block.body;
    std::ranges::replace(spaced, ' ', '\n');
    for (const std::string& word : lines_of(spaced)) {
      INFO(word);
      const fs::path path = project_root() / word;
      if (word.starts_with("scripts/") || word.starts_with(".ci/")) {
        CHECK(access(path.c_str(), X_OK) == 0);
      } else if (word.starts_with("examples/") || word.starts_with("bench/")) {
        CHECK(fs::exists(path));
      }
    }
  }

  static Outcome run_prompt(std::string_view line) {
    if (line.starts_with("cat ")) return {.out = read_file(line.substr(4))};
    REQUIRE(line.starts_with("tare "));
    return run_line(line.substr(5), {.merged = true});
  }

  // `exit=` is never updated, so that an update cannot turn an example into an error message.
  static std::string run_console(const Block& block) {
    REQUIRE(block.body.starts_with("$ "));
    const int status = std::stoi(block.setting("exit").value_or("0"));
    std::string transcript;
    for (const std::string& line : lines_of(block.body)) {
      if (!line.starts_with("$ ")) continue;
      const Outcome outcome = run_prompt(line.substr(2));
      INFO(line << '\n' << outcome.out);
      CHECK(outcome.status == status);
      transcript += fmt::format("{}\n{}", line, outcome.out);
    }
    return transcript;
  }

  ScratchFolder folder_;
  std::set<std::string> unused_;
};

void check_links(const fs::path& page, const std::string& line) {
  for (size_t at = line.find("]("); at != std::string::npos; at = line.find("](", at + 2)) {
    const std::string target = line.substr(at + 2, line.find_first_of("#)", at) - at - 2);
    if (holds(target, "://")) continue;
    INFO("the link to " << target);
    CHECK(fs::exists(page.parent_path() / target));
  }
}

// The page as it should read.
std::string with_fresh_output(const fs::path& page, const std::vector<std::string>& lines) {
  PageRun run(page);
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) {
    INFO("line " << i + 1 << ": " << lines[i]);
    text += lines[i] + '\n';
    if (!lines[i].starts_with(kFence)) {
      // An indented block would go unseen.
      CHECK(!holds(lines[i], kFence));
      check_links(page, lines[i]);
      continue;
    }
    Block block{.words = split_words(lines[i].substr(kFence.size()))};
    for (++i; i < lines.size() && lines[i] != kFence; ++i) block.body += lines[i] + '\n';
    REQUIRE(i < lines.size());
    text += fmt::format("{}{}\n", run.run(block), kFence);
  }
  CHECK(run.saved_but_unused() == std::set<std::string>{});
  return text;
}

std::vector<fs::path> pages() {
  std::vector<fs::path> found = {project_root() / "README.md"};
  for (const char* folder : {"docs", "examples"}) {
    std::ranges::copy(files_under(project_root() / folder, ".md"), std::back_inserter(found));
  }
  return found;
}

}  // namespace

TEST_CASE("every code block in the docs runs") {
  for (const fs::path& page : pages()) {
    if (!selected(page)) continue;
    DYNAMIC_SECTION(page.lexically_relative(project_root()).string()) {
      const std::string written = read_file(page);
      const std::string fresh = with_fresh_output(page, lines_of(written));
      if (fresh != written && updating()) {
        write_file(page, fresh);
      } else if (fresh != written) {
        FAIL_CHECK("the page (-) and what was printed (+) differ " << difference(written, fresh));
      }
    }
  }
}

TEST_CASE("the command reference names every command and option") {
  const std::string reference = read_file(project_root() / "docs/commands.md");
  for (const cli::Command* command : cli::commands()) {
    INFO(command->name);
    CHECK(holds(reference, fmt::format("## tare {}\n", command->name)));
    for (const cli::Option* option : cli::options_of(*command)) {
      INFO(option->name);
      CHECK(holds(reference, fmt::format("`{}", option->name)));
    }
  }
}

TEST_CASE("every example runs and passes its checks") {
  int count = 0;
  for (const auto& entry : fs::directory_iterator(project_root() / "examples")) {
    if (!entry.is_directory()) continue;
    const Outcome outcome = run_tare({"run", entry.path() / "balance.tare"});
    INFO(entry.path() << '\n' << outcome.out);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
    ++count;
  }
  CHECK(count > 0);
}

}  // namespace tare::test
