// Runs the example in each standard function's comment, and makes the reference page from them.
#include "compiler/check/library.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "grammar/parse.h"
#include "runtime/session/evaluation.h"
#include "tests/support/difference.h"
#include "tests/support/files.h"

namespace tare::test {
namespace {

constexpr std::string_view kExampleMark = "Example: ";

constexpr std::string_view kIntroduction = R"(# The standard library

`import std.combat` makes that module's functions available as `combat.dps(...)` and so on. They
work in whatever measures they are given. Every example below is true.

This page is made from the comments in `stdlib/` by `scripts/test --update`.
)";

struct Entry {
  std::string call;
  std::string meaning;
  std::string example;
};

Entry entry_of(const syntax::Declaration& declaration) {
  const auto& function = std::get<syntax::Function>(declaration.what);
  std::vector<std::string> inputs;
  inputs.reserve(function.parameters.size());
  for (const syntax::Binding& input : function.parameters) inputs.push_back(input.name.text);
  Entry entry{fmt::format("{}({})", function.name.text, fmt::join(inputs, ", "))};
  for (const std::string& line : lines_of(declaration.doc)) {
    if (line.starts_with(kExampleMark)) {
      entry.example = line.substr(kExampleMark.size());
    } else {
      entry.meaning += (entry.meaning.empty() ? "" : " ") + line;
    }
  }
  return entry;
}

std::vector<Entry> entries_of(const EmbeddedFile& file) {
  Diagnostics mistakes;
  const syntax::File parsed = parse_file(Source::make(std::string(file.path), file.text), mistakes);
  REQUIRE(render(mistakes).empty());
  std::vector<Entry> entries;
  entries.reserve(parsed.declarations.size());
  for (const syntax::Declaration& declaration : parsed.declarations)
    entries.push_back(entry_of(declaration));
  return entries;
}

TEST_CASE("every standard function is explained, and its example is true on both engines") {
  const EngineChoice engine = GENERATE(EngineChoice::Interpreter, EngineChoice::Jit);
  REQUIRE(!library_files().empty());
  for (const EmbeddedFile& file : library_files()) {
    const std::string module = module_name(file);
    Evaluation evaluation(compile_model("test.tare", "import std." + module), {.engine = engine});
    for (const Entry& entry : entries_of(file)) {
      INFO(module << "." << entry.call);
      CHECK(!entry.meaning.empty());
      REQUIRE(
          entry.example.starts_with(module + "." + entry.call.substr(0, entry.call.find('(') + 1)));
      CHECK(evaluation.evaluate(entry.example).value.as<bool>());
    }
  }
}

TEST_CASE("the library's reference page is up to date") {
  std::string page(kIntroduction);
  for (const EmbeddedFile& file : library_files()) {
    page +=
        fmt::format("\n## std.{}\n\n{}\n\n| Function | What it gives | Example |\n|---|---|---|\n",
                    module_name(file), lines_of(file.text).front().substr(2));
    for (const Entry& entry : entries_of(file))
      page += fmt::format("| `{}` | {} | `{}` |\n", entry.call, entry.meaning, entry.example);
  }
  const fs::path path = project_root() / "docs" / "library.md";
  if (updating()) write_file(path, page);
  CHECK(difference(read_file(path), page).empty());
}

}  // namespace
}  // namespace tare::test
