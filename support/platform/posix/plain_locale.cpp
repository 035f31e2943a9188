// Gives one thread a locale with `uselocale`.
#include "support/platform/plain_locale.h"

#include <clocale>

namespace tare {

PlainLocale::PlainLocale() {
  static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
  before_ = uselocale(kPlain);
}

PlainLocale::~PlainLocale() { uselocale(static_cast<locale_t>(before_)); }

}  // namespace tare
