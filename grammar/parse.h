// Turns source text into a syntax tree. It never stops at a mistake: it reports it and reads on.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "grammar/syntax.h"
#include "support/diagnostics/diagnostic.h"

namespace tare {

syntax::File parse_file(std::shared_ptr<const Source> source, Diagnostics& diagnostics);

// The whole source as one expression.
syntax::Expr parse_expression(const Source& source, Diagnostics& diagnostics);

bool is_reserved_word(std::string_view word);

// The tree as indented text, for `--dump ast` and for tests.
std::string to_text(const syntax::File& file);
std::string to_text(const syntax::Expr& expr);

}  // namespace tare
