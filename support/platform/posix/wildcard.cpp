// Matches with `fnmatch`.
#include "support/platform/wildcard.h"

#include <fnmatch.h>

#include <clocale>

namespace tare::io {

// Only under a UTF-8 locale does `?` stand for a whole letter. Other threads keep their own.
bool name_matches(const std::string& pattern, const std::string& name) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  const bool matches = fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD | FNM_NOESCAPE) == 0;
  uselocale(before);
  return matches;
}

}  // namespace tare::io
