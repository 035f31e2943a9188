// This libstdc++ reads the text of a `std::filesystem::path` a byte to a letter, though it writes
// it as UTF-8. The linker sends the conversion that it uses here instead.
#include <algorithm>
#include <cwchar>
#include <locale>

#include "support/platform/windows/win32.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
// `std::codecvt<wchar_t, char, std::mbstate_t>::do_in`
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, const wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring units = tare::win32::wide({from, from_end});
  const bool fits = std::ssize(units) <= to_end - to;
  from_next = fits ? from_end : from;
  to_next = fits ? std::ranges::copy(units, to).out : to;
  return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
