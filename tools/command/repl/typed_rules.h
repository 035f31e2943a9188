// A rule file together with the declarations typed after it, which replace those of the same name.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/model/model.h"
#include "support/platform/file_access.h"

namespace tare::cli {

// Each entry is imported as a file of its own, so that a diagnostic points into what was typed.
class TypedRules {
 public:
  static constexpr std::string_view kRootName = "the prompt";

  TypedRules(std::optional<std::string> file, FileAccess allowed)
      : file_(std::move(file)), allowed_(std::move(allowed)) {}

  // Throws `Error` for mistakes of syntax.
  std::shared_ptr<const syntax::File> add(std::string name, std::string_view text);
  // Until then, each rule file stays as it was first read.
  void forget_files() { file_texts_.clear(); }

  // Its only `show`s and `plot`s are those of the latest entry. Throws `Error`.
  std::shared_ptr<const Model> compile();

  // A file that imports all the rest, and the way to read them. That must not outlive this.
  std::string root_text() const;
  FileAccess access();

 private:
  std::optional<std::string> file_text(const std::string& path);

  std::optional<std::string> file_;
  FileAccess allowed_;
  std::vector<std::shared_ptr<const syntax::File>> entries_;
  std::map<std::string, std::string> file_texts_;
};

}  // namespace tare::cli
