// A rule file as the parser read it, down to each token and comment.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "grammar/parser/node.h"
#include "grammar/parser/token_writer.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/source.h"

namespace tare::format {

struct Reading {
  std::shared_ptr<const Source> source;
  parser::Lexed lexed;
  std::vector<parser::Node> declarations;  // they point into `lexed`, so a copy would dangle
};

// Nothing for a file with syntax errors, which go to `diagnostics`.
std::optional<Reading> read(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

// Whether both have the same tree over the same tokens, with the same comments between them and
// the same doc comments.
bool say_the_same(const Reading& one, const Reading& other);

// A comment loses the spaces at its end.
std::string_view comment_text(std::string_view typed);

}  // namespace tare::format
