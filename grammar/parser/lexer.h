// Cuts a source into tokens.
#pragma once

#include <optional>

#include "grammar/parser/token_writer.h"

namespace tare::parser {

// Nothing for a source that is too large or is not text, which is reported.
std::optional<Lexed> lex(const Source& source, Mistakes& mistakes);

}  // namespace tare::parser
