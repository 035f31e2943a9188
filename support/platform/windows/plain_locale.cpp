// There is nothing to do on Windows.
#include "support/platform/plain_locale.h"

namespace tare {

// Tare's C library is `msvcrt.dll`, and a host's own is another, so the host's locale is not ours.
PlainLocale::PlainLocale() : before_(nullptr) {}
PlainLocale::~PlainLocale() = default;

}  // namespace tare
