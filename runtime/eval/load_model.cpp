// Reads rule files from disk and has them checked.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "compiler/check/check.h"
#include "compiler/model/large_stack.h"
#include "grammar/limits.h"
#include "runtime/eval/evaluation.h"

namespace tare {
namespace {

namespace fs = std::filesystem;

std::string read_rule_file(const std::string& path) {
  const auto refuse = [&](std::string_view reason) {
    return Error(error(fmt::format("cannot read `{}`: {}", path, reason)));
  };
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (status.type() == fs::file_type::not_found) throw refuse("there is no such file");
  if (fs::is_directory(status)) throw refuse("it is a folder, not a rule file");
  if (!problem && !fs::is_regular_file(status)) throw refuse("it is not an ordinary file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refuse("there is no permission to read it");
  // A part of a huge file is enough for the parser to refuse it, even once line ends have shrunk.
  std::string text(std::min<uintmax_t>(fs::file_size(path, problem), 3 * limits::kSourceBytes),
                   '\0');
  file.read(text.data(), std::ssize(text));
  if (file.bad()) throw refuse("the disk gave an error");
  text.resize(file.gcount());
  return text;
}

std::string identify(const std::string& path) {
  std::error_code problem;
  const fs::path whole = fs::weakly_canonical(path, problem);
  return problem ? path : whole.string();
}

}  // namespace

std::shared_ptr<const Model> load_model(const std::string& path) {
  return compile_model(path, read_rule_file(path));
}

std::shared_ptr<const Model> compile_model(const std::string& name, std::string_view text) {
  Diagnostics diagnostics;
  std::shared_ptr<const Model> model;
  on_large_stack([&] {
    model = check_program(Source::make(name, text), {identify, read_rule_file}, diagnostics);
  });
  if (has_errors(diagnostics)) throw Error(std::move(diagnostics));
  return model;
}

}  // namespace tare
