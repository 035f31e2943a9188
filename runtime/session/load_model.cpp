// Reads rule files from disk and has them checked.
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "compiler/check/check.h"
#include "runtime/session/check_text.h"
#include "runtime/session/evaluation.h"
#include "support/diagnostics/limits.h"
#include "support/platform/file_bytes.h"
#include "support/platform/large_stack.h"
#include "support/platform/paths.h"

namespace tare {
namespace {

namespace fs = std::filesystem;

std::string read_rule_file(io::DataFile from) {
  const auto refuse = [&](std::string_view reason) {
    return Error(error(fmt::format("cannot read `{}`: {}", from.path, reason)));
  };
  if (from.answer.refusal) throw refuse(io::refusal_cause(*from.answer.refusal));
  if (from.answer.contents) return *from.answer.contents;
  const std::string& path = from.location();
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (status.type() == fs::file_type::not_found) throw refuse("there is no such file");
  if (fs::is_directory(status)) throw refuse("it is a folder, not a rule file");
  if (!problem && !fs::is_regular_file(status)) throw refuse("it is not an ordinary file");
  // So that a file called `-` is not taken for standard input.
  if (path == "-") from.answer.other_path = "./-";
  const io::FileBytes file(from, {});
  // A part of a huge file is enough for the parser to refuse it, even once line ends have shrunk.
  std::string text = file.text(0, 3 * limits::kSourceBytes);
  file.require_unchanged();
  return text;
}

// Asks the host once about each rule file, before the checker's first look at it.
class RuleFileReader {
 public:
  RuleFileReader(const std::string& first_file, const FileAccess& files)
      : files_(files), already_read_{first_file} {}

  std::string identify(const std::string& path) {
    // The checker asks about a folder, as "FOLDER/.", only once a file in it has been read.
    const bool known = already_read_.contains(path) || fs::path(path).filename() == ".";
    if (!known && ask(path).answer.refusal) return path;
    std::error_code problem;
    const fs::path whole = fs::weakly_canonical(path, problem);
    return problem ? path : path_text(whole);
  }

  std::string read(const std::string& path) {
    std::string text = read_rule_file(ask(path));
    already_read_.insert(path_text(fs::path(path).lexically_normal()));
    return text;
  }

 private:
  const io::DataFile& ask(const std::string& path) {
    return asked_.try_emplace(path, path, files_).first->second;
  }

  const FileAccess& files_;
  std::set<std::string> already_read_;
  std::map<std::string, io::DataFile> asked_;
};

}  // namespace

std::shared_ptr<const Model> load_model(const std::string& path, const FileAccess& files) {
  return compile_model(path, read_rule_file({path, files}), files);
}

std::shared_ptr<const Model> check_text(const std::string& name, std::string_view text,
                                        const FileAccess& files, Diagnostics& diagnostics,
                                        const TypeObserver& observer) {
  std::shared_ptr<const Model> model;
  RuleFileReader reader(name, files);
  const RuleFiles imports{[&](const std::string& path) { return reader.identify(path); },
                          [&](const std::string& path) { return reader.read(path); }};
  on_large_stack(
      [&] { model = check_program(Source::make(name, text), imports, diagnostics, observer); });
  return model;
}

std::shared_ptr<const Model> compile_model(const std::string& name, std::string_view text,
                                           const FileAccess& files) {
  Diagnostics diagnostics;
  std::shared_ptr<const Model> model = check_text(name, text, files, diagnostics);
  if (has_errors(diagnostics)) throw Error(std::move(diagnostics));
  return model;
}

}  // namespace tare
