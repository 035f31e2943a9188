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

Builtins text_builtins() {
  return {
      own(Op::Contains, text_test), own(Op::StartsWith, text_test), own(Op::EndsWith, text_test),
      own(Op::Lower, text_change),  own(Op::Upper, text_change),    own(Op::Trim, text_change),
      own(Op::Split, text_pieces),  own(Op::Numbers, text_pieces),  own(Op::Present, presence),
  };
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
  return lenient && trait_of(of) == Trait::MayFindNothing ? build::lenient(made) : made;
}

Builtin own(Op op, ExprPtr (*check)(Call&), size_t least, size_t most) {
  const Operation& entry = operation(op);
  if (most == 0) least = most = std::ranges::count(entry.operands, ',') + 1;
  return {entry.name, entry.operands, entry.help, least, most, check, op};
}

const Builtins& builtins() {
  // Never destroyed, since a host may load rules while its static objects are.
  static const Builtins& all = *[] {
    auto* joined = new Builtins;
    for (const Builtins& group :
         {number_builtins(), list_builtins(), row_builtins(), sim_builtins(), text_builtins()}) {
      joined->insert(joined->end(), group.begin(), group.end());
    }
    std::ranges::sort(*joined, {}, &Builtin::name);
    return joined;
  }();
  return all;
}

const Builtin* find_builtin(std::string_view name) {
  const auto found = std::ranges::lower_bound(builtins(), name, {}, &Builtin::name);
  return found != builtins().end() && found->name == name ? &*found : nullptr;
}

std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  for (const Builtin& builtin : builtins()) names.emplace_back(builtin.name);
  return names;
}

}  // namespace tare::check
