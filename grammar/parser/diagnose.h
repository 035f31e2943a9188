// Picks the message for a place where the rules cannot go on, from what a designer likely meant.
#pragma once

#include "grammar/parser/mistakes.h"
#include "grammar/parser/node.h"

namespace tare::parser {

struct Failure {
  const Token* at = nullptr;
  const Message* expected = nullptr;  // what the rule would say
  bool points_back = false;           // something is missing from the end of the line before
  const Token* opener = nullptr;      // the innermost bracket around the place
  bool closed = false;                // whether that bracket has a partner
  const Node* value = nullptr;        // the formula or type just before it on its line
};

Mistake diagnose(const Failure& failure);

// Marks the token, with it and the one before it as details.
Mistake mistake_at(const Token* at, const Message& message);

}  // namespace tare::parser
