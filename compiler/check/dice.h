// Checks what is particular to dice.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

ExprPtr dice_literal(Context& context, const syntax::Expr& expr);
// `.count`, `.sides` or `.bonus`
ExprPtr dice_part(Context& context, const ExprPtr& dice, const syntax::Name& name, Span span);
// Both are false unless an operand is dice. They then report it, with what was likely meant.
bool compares_dice(Context& context, Op op, const Operand& left, const Operand& right, Span span);
bool chooses_among_dice(Context& context, Op op, std::span<const Operand> operands, Span span);

}  // namespace tare::check
