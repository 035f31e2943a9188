// Tells from a few tokens what starts at one. Most keywords are keywords only in such places.
#pragma once

#include <optional>
#include <string_view>

#include "grammar/parser/token.h"

namespace tare::parser {

bool starts_line(const Token* at);
bool is_declaration_keyword(const Token* at);
// A keyword and, on its line, the start of what it declares.
bool starts_declaration(const Token* at);
// The same at the start of a line, where it is no name that the line before is waiting for.
bool starts_next_declaration(const Token* at);
// `x = 1` and `f(x) = 1`, which lack their keywords.
bool starts_bare_let(const Token* at);
bool starts_bare_function(const Token* at);
// The keyword that was meant, where a declaration starts with a slip for one.
std::optional<std::string_view> meant_keyword(const Token* at);

// `name:`, `name =` or `key name`.
bool starts_member(const Token* at);
// `"a" =>` or `else =>`.
bool starts_arm(const Token* at);
// A member, a written row, an arm of a `match` or a line of a function.
bool starts_block_entry(const Token* at);
// `param name`, which in a table is a member.
bool starts_row_param(const Token* at);
// `+=` and its kin.
bool changes_in_place(const Token* at);
// `hp -= `, or `foe.hp = `. A bare `hp = ` is a member.
bool starts_change(const Token* at);
// `start {`, `step {`, `until ...` or `end {`.
bool starts_sim_section(const Token* at);
bool starts_value(const Token* at);

bool opens_options(const Token* at);
bool opens_arguments(const Token* at);
// The comma of `1,5`.
bool splits_number(const Token* at);
// The `step` of `round(x, step: 5)`.
bool names_argument(const Token* at);
// `if(a, b, c)`
bool starts_spreadsheet_if(const Token* at);

// The token after this one, or after its partner if it opens a pair of brackets.
const Token* step_over(const Token* at);

}  // namespace tare::parser
