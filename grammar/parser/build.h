// Builds the syntax tree from nodes, and reports the mistakes that show only in a whole phrase.
#pragma once

#include <optional>

#include "grammar/parser/mistakes.h"
#include "grammar/parser/node.h"
#include "grammar/syntax.h"

namespace tare::parser {

// Nothing where too little was read to say what it declares.
std::optional<syntax::Declaration> build_declaration(const Node& node, Mistakes& mistakes);

syntax::Expr build_formula(const Node& node, Mistakes& mistakes);
syntax::Expr error_formula(Span span);

syntax::Type build_type(const Node& node, Mistakes& mistakes);
// Nothing for one with a mistake in it.
std::optional<syntax::Measure> build_measure(const Node& node, Mistakes& mistakes);

}  // namespace tare::parser
