// Points out the entries that no longer fail, since each would hide a failure that came back.
#include "tools/command/output/baseline_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/text/wording.h"

namespace tare::cli {

std::string baseline_text(const baseline::Excused& excused, std::string_view path, size_t limit) {
  std::string text =
      fmt::format("{} excuses {}\n", printable(path), counted(excused.known, "known failure"));
  const std::span fixed(excused.fixed);
  if (fixed.empty()) return text;
  text += fmt::format("{} of its entries no longer {}; `--save-baseline {}` drops {}\n",
                      with_commas(std::ssize(fixed)), fixed.size() == 1 ? "fails" : "fail",
                      printable(path), fixed.size() == 1 ? "it" : "them");
  for (const baseline::KnownFailure& entry : fixed.first(std::min(limit, fixed.size()))) {
    text += fmt::format("  {}\n",
                        printable(fmt::format("{}{}{}", entry.check, entry.key.empty() ? "" : ": ",
                                              fmt::join(entry.key, ","))));
  }
  if (limit > 0 && fixed.size() > limit)
    text += fmt::format("  and {} more\n", with_commas(std::ssize(fixed.subspan(limit))));
  return text;
}

}  // namespace tare::cli
