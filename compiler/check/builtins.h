// The built-in functions, each of which checks its inputs and builds its operations.
#pragma once

#include <fmt/format.h>

#include <limits>

#include "compiler/check/context.h"

namespace tare::check {

// A call with the right number of inputs, none of which failed.
struct Call {
  Context& context;
  Op op;
  std::string name;
  Span span;
  Operands inputs;
  bool lenient = false;

  std::string user() const { return fmt::format("`{}`", name); }
  // Each of these converts an input, or reports it and gives false.
  bool takes(size_t input, TypeKind kind);
  bool takes_all(TypeKind kind);
  bool takes_plain(size_t input);
  bool takes_list_of(size_t input, TypeKind kind);
  // Gives the inputs one type.
  Type unified(std::span<Operand> operands) const;

  // An operation that faults will quote as this call, and that is lenient if the call is.
  ExprPtr node(Op of, const Type& type, std::vector<ExprPtr> operands) const;
  // The call's own operation on its inputs.
  ExprPtr result(const Type& type) const { return node(op, type, values_of(inputs)); }
};

inline constexpr size_t kAnyNumber = std::numeric_limits<size_t>::max();

struct Builtin {
  std::string_view name;
  std::string_view inputs;  // as a help shows them
  std::string_view help;
  size_t least = 0;
  size_t most = 0;
  ExprPtr (*check)(Call&) = nullptr;  // null where the first input is a sim, and so no value
  Op op = Op::Error;
};

// The function that is one operation, and takes its name and help from that. Without `least` and
// `most` it has one input for each operand.
Builtin own(Op op, ExprPtr (*check)(Call&), size_t least = 0, size_t most = 0);

using Builtins = std::vector<Builtin>;
Builtins number_builtins();
Builtins list_builtins();
Builtins row_builtins();
Builtins sim_builtins();

// In the order of their names.
const Builtins& builtins();

// Null if there is none.
const Builtin* find_builtin(std::string_view name);
std::vector<std::string> builtin_names();

// Reports a call with too few or too many inputs.
bool has_right_count(Context& context, const Builtin& builtin, const syntax::Expr& call);

struct Comprehension {
  std::vector<Clause> clauses;
  ExprPtr item;
};

// The `for`s behind the first input, which is a column or a comprehension of things with an order.
std::optional<Comprehension> comprehension_of(Call& call, std::string_view example);
ExprPtr equilibrium(Call& call);
ExprPtr runs_after(Call& call);

// `min` or `max` of one list, or of dice.
ExprPtr extreme_of_one(Call& call);

}  // namespace tare::check
