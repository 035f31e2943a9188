// Rows and their keys: finding one by the other, and comparing the two.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

bool may_be_key(const Type& type);
// Whether the keys of any rows in the type are known, which they must be before it is shown.
bool need_keys(Context& context, const Type& type, Span use);
// As `run` shows it.
ExprPtr shown(Context& context, const Operand& operand);

// "footman, grunt" as the pieces of a key with that many plain values. A key of one is never split.
std::vector<std::string> key_pieces(const std::string& key, size_t wanted);
// Null if no value of the type is written so.
ExprPtr key_literal(const std::string& piece, const Type& type, Span span);

// `table[keys...]`
ExprPtr find_row(Context& context, int table, std::span<const Operand> keys, Span span,
                 bool lenient);
// The row with a key as it is typed after `like`.
ExprPtr find_written_key(Context& context, int table, const syntax::Name& key, bool lenient);
// False after reporting text as written that lacks the form of the row's key, so never equals it.
bool could_be_key(Context& context, const Operand& row, const Operand& key);
// What a row is compared by when the other side is a key: the key's column, or its text.
Operand key_of(Context& context, const Operand& row);

}  // namespace tare::check
