// Makes operands agree with each other and with what an operation takes.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// The same values under another type. It stays as able to be missing as it was.
ExprPtr retyped(const ExprPtr& value, const Type& type);
// The same, with exactly that type.
ExprPtr exactly(const ExprPtr& value, const Type& type);
// `value`, but missing or a fault whenever `other` is, even if `value` never reads it.
ExprPtr missing_with(const ExprPtr& other, ExprPtr value);

// "measured in `hp`", "this is text"
std::string label_of(const Type& type);
// Suggests `100 hp` for a bare `100` where `wanted` has a measure.
bool suggest_measure(Diagnostic& problem, const Operand& bare, const Type& wanted);
// `wording` has a `{}` for each type: "cannot add {} and {}".
Diagnostic mismatch(std::string_view wording, const Operand& left, const Operand& right);

// Gives the operands one type and returns it, or reports the first two that disagree.
Type unify(Context& context, std::span<Operand> operands, std::string_view wording);

// Text as written, as one of a `one of`'s values.
ExprPtr choice_literal(Context& context, const syntax::Name& text, const Type& choice);
bool is_listed(const Type& choice, const std::string& text);

// A number's own measure is only names joined by `per`.
bool can_follow_number(std::string_view measure);

// False, and reported, for text that mixes a `one of` with other text.
bool keeps_order(Context& context, const Type& type, Span span);

// Each of these gives a failed operand after reporting that `user` ("`sum`") cannot take it.
Operand wrong_type(Context& context, const Operand& operand, std::string_view user,
                   std::string_view wanted);
Operand expect(Context& context, const Operand& operand, TypeKind kind, std::string_view user);
Operand expect_plain(Context& context, const Operand& operand, std::string_view user);
Operand expect_list_of(Context& context, const Operand& operand, TypeKind kind,
                       std::string_view user);

}  // namespace tare::check
