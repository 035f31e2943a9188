// What each character can be in a rule file.
#pragma once

#include "support/text/utf8.h"

namespace tare::parser {

// A byte that is not UTF-8 counts as a letter: it was reported, and its name stays in one piece.
bool is_letter(utf8::Character c);
bool is_name_part(utf8::Character c);
// White space other than a line end.
bool is_blank(utf8::Character c);
// Neither ASCII nor any of the above.
bool is_foreign(utf8::Character c);

}  // namespace tare::parser
