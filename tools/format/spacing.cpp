// Lists the signs that touch a neighbour. All else stands one space apart.
#include "tools/format/spacing.h"

namespace tare::format {
namespace {

// The `^` of a measure, and the `-` of a negative value.
bool is_tight_sign(OwnedToken sign) {
  return sign.token->is("^", "-") && sign.owner != parser::NodeKind::Operator;
}

bool touches_next(OwnedToken left) {
  return left.token->is("(", "[", ".", "..") || is_tight_sign(left);
}

bool touches_previous(OwnedToken right) {
  using enum parser::NodeKind;
  if (right.token->is("(")) return right.owner == Call || right.owner == Parameters;
  if (right.token->is("[")) return right.owner == Index;
  if (right.token->is("^")) return is_tight_sign(right);
  return right.token->is(")", "]", ",", ":", "?", ".", "..");
}

}  // namespace

bool spaced(OwnedToken left, OwnedToken right) {
  // Together they would be `??`.
  if (left.token->is("?") && right.token->is("?")) return true;
  if (left.token->is("{") && right.token->is("}")) return false;
  return !touches_next(left) && !touches_previous(right);
}

}  // namespace tare::format
