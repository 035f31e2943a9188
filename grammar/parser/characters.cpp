// What each character can be in a rule file.
#include "grammar/parser/characters.h"

#include <utf8proc.h>

namespace tare::parser {

bool is_letter(utf8::Character c) {
  if (!c.valid() || c.code == '_') return true;
  const utf8proc_category_t category = utf8proc_category(c.code);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
         category == UTF8PROC_CATEGORY_NL;
}

bool is_name_part(utf8::Character c) {
  if (is_letter(c)) return true;
  const utf8proc_category_t category = utf8proc_category(c.code);
  return category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_MN ||
         category == UTF8PROC_CATEGORY_MC;
}

bool is_blank(utf8::Character c) {
  return c.code == '\t' || c.code == '\f' ||
         (c.valid() && utf8proc_category(c.code) == UTF8PROC_CATEGORY_ZS);
}

bool is_foreign(utf8::Character c) { return c.code >= 0x80 && !is_letter(c) && !is_blank(c); }

}  // namespace tare::parser
