// Finds built-in functions by name, and checks those of text.
#include "compiler/check/builtins.h"

#include <algorithm>

#include "compiler/check/agreement.h"

namespace tare::check {
namespace {

ExprPtr text_test(Call& call) {
  return call.takes_all(TypeKind::Text) ? call.result(Type::boolean()) : failure();
}

ExprPtr text_change(Call& call) {
  return call.takes_all(TypeKind::Text) ? call.result(Type::text()) : failure();
}

ExprPtr text_pieces(Call& call) {
  if (!call.takes_all(TypeKind::Text)) return failure();
  return call.result(Type::list(call.op == Op::Split ? Type::text() : Type::number()));
}

ExprPtr presence(Call& call) {
  return located(build::present(call.inputs[0].value), call.span, call.name);
}

constexpr auto kOthers = std::to_array<Builtin>({
    {"contains", "text, part", 2, 2, text_test, Op::Contains},
    {"starts_with", "text, start", 2, 2, text_test, Op::StartsWith},
    {"ends_with", "text, end", 2, 2, text_test, Op::EndsWith},
    {"lower", "text", 1, 1, text_change, Op::Lower},
    {"upper", "text", 1, 1, text_change, Op::Upper},
    {"trim", "text", 1, 1, text_change, Op::Trim},
    {"split", "text, separator", 2, 2, text_pieces, Op::Split},
    {"numbers", "text", 1, 1, text_pieces, Op::Numbers},
    {"present", "x", 1, 1, presence},
});

std::array<std::span<const Builtin>, 5> groups() {
  return {number_builtins(), list_builtins(), row_builtins(), sim_builtins(), kOthers};
}

}  // namespace

bool Call::takes(size_t input, TypeKind kind) {
  inputs[input] = expect(context, inputs[input], kind, user());
  return !inputs[input].failed();
}

bool Call::takes_all(TypeKind kind) {
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (!takes(input, kind)) return false;
  }
  return true;
}

bool Call::takes_plain(size_t input) {
  inputs[input] = expect_plain(context, inputs[input], user());
  return !inputs[input].failed();
}

bool Call::takes_list_of(size_t input, TypeKind kind) {
  inputs[input] = expect_list_of(context, inputs[input], kind, user());
  return !inputs[input].failed();
}

Type Call::unified(std::span<Operand> operands) const {
  return unify(context, operands, user() + " cannot mix {} and {}");
}

ExprPtr Call::node(Op of, const Type& type, std::vector<ExprPtr> operands) const {
  if (type.is_error()) return failure();
  const ExprPtr made = located(build::spreading(of, type, span, std::move(operands)), span, name);
  return lenient && may_find_nothing(of) ? build::lenient(made) : made;
}

const Builtin* find_builtin(std::string_view name) {
  for (const std::span<const Builtin> group : groups()) {
    const auto found = std::ranges::find(group, name, &Builtin::name);
    if (found != group.end()) return &*found;
  }
  return nullptr;
}

std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  for (const std::span<const Builtin> group : groups()) {
    for (const Builtin& builtin : group) names.emplace_back(builtin.name);
  }
  return names;
}

}  // namespace tare::check
