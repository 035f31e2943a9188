// Watches what the system says is in use. Counting allocations would miss the libraries', and
// would count the large stacks and columns that are reserved and never touched.
#include "tools/command/memory_limit.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>
#include <stop_token>
#include <string_view>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/memory.h"
#include "support/text/strings.h"
#include "support/text/wording.h"
#include "tools/command/sudden_end.h"

namespace tare::cli {
namespace {

constexpr double kKilobyte = 1024;

double bytes_in(const std::string& size) {
  double number = 0;
  const char* const end = size.data() + size.size();
  const char* const stop = std::from_chars(size.data(), end, number).ptr;
  const std::string unit = io::fold_case(io::trim({stop, end}));
  for (const std::string letter : {"k", "m", "g", "t"}) {
    number *= kKilobyte;
    const bool is_meant = unit == letter || unit == letter + "b" || unit == letter + "ib";
    if (is_meant && number > 0 && std::isfinite(number)) return number;
  }
  throw Error(error(fmt::format("`--max-memory` cannot be `{}`", printable(size)))
                  .suggest("give a size with its unit, as in `--max-memory 500MB` or `2GB`"));
}

}  // namespace

MemoryLimit::MemoryLimit(const std::string& size) {
  const double limit = bytes_in(size);
  if (!peak_memory_bytes()) {
    throw Error(
        error("`--max-memory` cannot be used here: the system does not say how much is in use"));
  }
  const std::string message = render(
      error(fmt::format("this needs more memory than the limit of {} set by `--max-memory`", size))
          .suggest("raise the limit, or look for a very long list or range, or a large table"));
  const auto look = [limit, message] {
    if (peak_memory_bytes() > limit) end_suddenly(message);
  };
  look();
  watch_.emplace(look);
}

}  // namespace tare::cli
