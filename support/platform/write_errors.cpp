// Words the failures of writing a file.
#include "support/platform/write_errors.h"

#include <fmt/format.h>

#include <cerrno>

#include "support/platform/system_error.h"
#include "support/text/wording.h"

namespace tare {

std::string output_title(const std::string& path) {
  return path == "-" ? "to standard output" : fmt::format("`{}`", printable(path));
}

Error cannot_write(const std::string& title, int code) {
  return Error(
      error(fmt::format("cannot write {}: {}", title,
                        code == ENOENT ? "its folder does not exist" : io::system_cause(code))));
}

Error would_replace(const std::string& title, const std::string& input) {
  return Error(error(fmt::format("cannot write {}: that would replace `{}`, which the rules read",
                                 title, printable(input)))
                   .suggest("write to another file"));
}

std::string unwritten_note(const std::string& title, bool existed) {
  return fmt::format("note: {} {}\n", title, existed ? "is as it was before" : "was not written");
}

}  // namespace tare
