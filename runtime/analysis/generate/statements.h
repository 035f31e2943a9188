// The statements of a generated function, and their layout.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "runtime/analysis/generate/language.h"

namespace tare::generate {

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t { Line, Declare, Assign, Return, If, Loop };

  Kind kind = Kind::Line;
  std::string code;  // the line, the value, the condition, the list, or the first number
  std::string name;
  std::string type;  // or the last number of a loop that counts
  std::string form;  // the language's entry for a declaration or a loop
  Block body;
  Block otherwise;
};

// Adds an `Assign` or a `Return`. If its value is a name that the block's last `if` has just
// filled in, each branch does the assigning or returning itself.
void add_result(Block& block, Statement result);

// `used` is given the names that the block mentions.
std::string block_text(const Language& language, const Block& block, std::set<std::string>& used);

// Fills in `form` for a name, which is marked if nothing uses it.
std::string declared(const Language& language, const std::string& form, Pieces pieces,
                     bool is_used);

}  // namespace tare::generate
