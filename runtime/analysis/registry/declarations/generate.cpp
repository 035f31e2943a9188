// Declares `generate`: the rules as source code for a game.
#include "runtime/analysis/generate/generate.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "runtime/analysis/generate/language.h"
#include "runtime/analysis/registry/analysis.h"
#include "runtime/analysis/registry/request.h"
#include "runtime/session/evaluation.h"
#include "support/platform/output_file.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::registry {
namespace {

const generate::Language& language_for(const Request& request) {
  if (request.has("lang")) return generate::Language::named(request.text("lang"));
  if (const auto* implied = generate::Language::of_file(request.text("output"))) return *implied;
  throw Error(error("`generate` needs a language")
                  .suggest(fmt::format("give `--lang` {}, or a file such as `-o Rules.cs`",
                                       list_names(generate::Language::names(), "or"))));
}

std::vector<std::string> names_to_generate(const Request& request) {
  std::vector<std::string> names;
  for (const std::string& list : request.texts("only")) {
    for (size_t from = 0; from <= list.size();) {
      const size_t comma = std::min(list.find(',', from), list.size());
      const std::string_view name = io::trim(std::string_view(list).substr(from, comma - from));
      if (!name.empty()) names.emplace_back(name);
      from = comma + 1;
    }
  }
  if (names.empty() && request.has("only"))
    throw Error(
        error("`--only` names nothing")
            .suggest(
                "name functions, values, tables or columns, as in `--only damage,units.price`"));
  return names;
}

std::string path_between(const std::string& from, const std::string& to) {
  const auto whole = [](const std::string& path) {
    return std::filesystem::absolute(path).lexically_normal();
  };
  if (whole(from) == whole(to))
    throw Error(error("the code and its tests cannot be the same file")
                    .suggest("give `--tests` a name of its own"));
  return whole(to).lexically_relative(whole(from).parent_path()).generic_string();
}

// Git may have changed its line ends.
std::string state_of(const std::string& path, const std::string& wanted) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return "missing";
  std::ifstream stream(path, std::ios::binary);
  std::string held(std::istreambuf_iterator<char>(stream), {});
  std::erase(held, '\r');
  return held == wanted ? "up to date" : "out of date";
}

Record run_generate(Evaluation& evaluation, const Request& request) {
  const std::string output = request.text("output") == "-" ? "" : request.text("output");
  const std::string tests = request.text("tests");
  const bool only_checks = request.has("check");
  if (output.empty() && (only_checks || !tests.empty())) {
    throw Error(error(fmt::format("`{}` needs to know which file holds the code",
                                  only_checks ? "--check" : "--tests"))
                    .suggest("name it with `-o PATH`"));
  }
  if (tests == "-")
    throw Error(
        error("`--tests` needs a file").suggest("name one, as in `--tests rules_test.lua`"));
  generate::Target target{.language = language_for(request).name()};
  if (request.has("name")) target.name = request.text("name");
  if (!tests.empty()) target.path_from_tests = path_between(tests, output);
  generate::Generator generator(evaluation, names_to_generate(request));
  const generate::Generated generated = generator.write(target);

  List files;
  bool is_current = true;
  // Both are written or neither, and one that is up to date is left alone, for the game's build.
  std::vector<std::unique_ptr<OutputFile>> drafts;
  for (const auto& [path, text] :
       {std::pair(&output, &generated.code), std::pair(&tests, &generated.tests)}) {
    if (path->empty()) continue;
    std::string state = state_of(*path, *text);
    if (state != "up to date" && !only_checks) {
      drafts.push_back(std::make_unique<OutputFile>(*path, evaluation.input_files()));
      drafts.back()->write(*text);
      drafts.back()->save_draft();
      state = "written";
    }
    is_current = is_current && (!only_checks || state == "up to date");
    files.emplace_back(Record{{"path", *path}, {"state", state}});
  }
  for (const auto& draft : drafts) draft->commit();
  return {{"ok", is_current},
          {"language", target.language},
          {"files", files},
          {"cases", static_cast<double>(generated.cases)},
          {"left_out", List(generator.left_out().begin(), generator.left_out().end())},
          {"code", output.empty() ? Value(generated.code) : Value()}};
}

constexpr auto kGenerateOptions = std::to_array<Option>({
    {.name = "lang",
     .value = "LANGUAGE",
     .help = "csharp, gdscript, lua, typescript or cpp (default: how the file's name ends)",
     .example = "csharp"},
    {.name = "output",
     .value = "PATH",
     .help = "The file to write (default: print the code)",
     .example = "Rules.cs",
     .writes_files = true},
    {.name = "only",
     .kind = OptionKind::Texts,
     .value = "A,B",
     .help = "Only these functions, values, tables or columns, and what they need",
     .example = "units.price"},
    {.name = "name",
     .value = "NAME",
     .help = "What the class or the namespace is called (default: rules)",
     .example = "balance"},
    {.name = "tests",
     .value = "PATH",
     .help = "Also write a program that holds the code to Tare's answers",
     .example = "RulesTests.cs",
     .writes_files = true},
    {.name = "check",
     .kind = OptionKind::Flag,
     .help = "Write nothing, and fail if a file is out of date",
     .example = "true",
     .reads_files = true},
});

}  // namespace

extern constexpr Analysis kGenerate = {
    .name = "generate",
    .summary = "Write the rules as C#, GDScript, Lua, TypeScript or C++",
    .options = kGenerateOptions,
    .run = run_generate,
};

}  // namespace tare::registry
