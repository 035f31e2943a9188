// Spreads missing values and faults, and moves values to and from memory.
#include "compiler/lower/scalars.h"

#include <algorithm>
#include <limits>

#include "compiler/terms/arithmetic.h"
#include "compiler/terms/layout.h"

namespace tare::plan {

using KernelOp = kernel::Op;

std::vector<Term> parts_of(const std::vector<Scalars>& values) {
  std::vector<Term> parts;
  for (const Scalars& value : values)
    parts.insert(parts.end(), value.parts.begin(), value.parts.end());
  return parts;
}

Scalars ScalarOps::of(const Type& type, std::vector<Term> parts) {
  return {std::move(parts), graph_.boolean(false), graph_.boolean(false),
          type.is(TypeKind::Number)};
}

Scalars ScalarOps::none(const Type& type) {
  Scalars value = of(type, {});
  for (const Kind kind : part_kinds(type)) value.parts.push_back(graph_.constant(kind, 0));
  value.missing = graph_.boolean(true);
  return value;
}

Term ScalarOps::fault(const Scalars& value) {
  if (!value.is_number) return value.fault;
  return graph_.either(value.fault,
                       graph_.unless(graph_.apply(KernelOp::IsNan, value.only()), value.missing));
}

Term ScalarOps::doubt(const Scalars& value) {
  const Margin& margin = value.margin;
  Term doubt = any_of(graph_.boolean(false), margin.unsure);
  for (size_t part = 0; part < margin.low.size(); ++part) {
    if (margin.low[part] == margin.high[part]) continue;
    doubt =
        graph_.either(doubt, margin.low[part]->kind == Kind::Float
                                 ? graph_.apply(KernelOp::Less, margin.low[part], margin.high[part])
                                 : graph_.boolean(true));
  }
  return doubt;
}

Ends ScalarOps::ends(const Scalars& value) {
  const Ends known{value.lows().front(), value.highs().front()};
  if (value.margin.unsure == nullptr) return known;
  const double endless = std::numeric_limits<double>::infinity();
  return {graph_.select(value.margin.unsure, graph_.number(-endless), known.low),
          graph_.select(value.margin.unsure, graph_.number(endless), known.high)};
}

Ends ScalarOps::joined(Ends a, Ends b) {
  return {graph_.apply(KernelOp::Min, a.low, b.low), graph_.apply(KernelOp::Max, a.high, b.high)};
}

Margin ScalarOps::between(Ends bounds) {
  const auto or_else = [&](Term end, double otherwise) {
    return graph_.select(graph_.apply(KernelOp::IsNan, end), graph_.number(otherwise), end);
  };
  const double endless = std::numeric_limits<double>::infinity();
  return {{or_else(bounds.low, -endless)}, {or_else(bounds.high, endless)}};
}

Term ScalarOps::any_of(Term a, Term b) {
  if (a == nullptr || b == nullptr) return a == nullptr ? b : a;
  return graph_.either(a, b);
}

Term ScalarOps::usable(const Scalars& value) {
  return graph_.negation(graph_.either(value.missing, fault(value)));
}

Scalars ScalarOps::spread(Scalars result, std::span<const Scalars> operands, bool keeps_nan) {
  if (!result.margin.is_set()) {
    for (const Scalars& operand : operands) {
      if (operand.margin.is_set())
        result.margin.unsure = any_of(result.margin.unsure, doubt(operand));
    }
  }
  for (const Scalars& operand : operands)
    result.missing = graph_.either(result.missing, operand.missing);
  for (const Scalars& operand : operands) {
    // A NaN would pass for harmless once something else has made the result missing.
    const bool carried = keeps_nan && result.missing == operand.missing;
    result.fault = graph_.either(result.fault, carried ? operand.fault : fault(operand));
  }
  return result;
}

Scalars ScalarOps::found(Scalars result, Term nothing, bool lenient) {
  if (lenient) {
    result.missing = graph_.either(result.missing, nothing);
  } else {
    result.fault = graph_.either(result.fault, graph_.unless(nothing, result.missing));
  }
  return result;
}

Scalars ScalarOps::picked_by(Scalars value, const Scalars& choice) {
  if (choice.margin.is_set()) value.margin.unsure = any_of(value.margin.unsure, doubt(choice));
  return value;
}

Scalars ScalarOps::select(Term condition, const Scalars& then, const Scalars& otherwise) {
  Scalars result = then;
  for (size_t part = 0; part < result.parts.size(); ++part) {
    result.parts[part] = graph_.select(condition, then.parts[part], otherwise.parts[part]);
  }
  result.missing = graph_.select(condition, then.missing, otherwise.missing);
  result.fault = graph_.select(condition, then.fault, otherwise.fault);
  result.margin = {};
  if (!then.margin.low.empty() || !otherwise.margin.low.empty()) {
    for (size_t part = 0; part < result.parts.size(); ++part) {
      result.margin.low.push_back(
          graph_.select(condition, then.lows()[part], otherwise.lows()[part]));
      result.margin.high.push_back(
          graph_.select(condition, then.highs()[part], otherwise.highs()[part]));
    }
  }
  if (then.margin.unsure != nullptr || otherwise.margin.unsure != nullptr) {
    const Term no = graph_.boolean(false);
    result.margin.unsure = graph_.select(condition, any_of(no, then.margin.unsure),
                                         any_of(no, otherwise.margin.unsure));
  }
  return result;
}

std::vector<Term> ScalarOps::words(const Scalars& value, const Type& type) {
  std::vector<Term> words = value.parts;
  if (type.optional) words.push_back(value.missing);
  return words;
}

Scalars ScalarOps::from_words(const Type& type, std::vector<Term> words) {
  Scalars value = of(type, std::move(words));
  if (type.optional) {
    value.missing = value.parts.back();
    value.parts.pop_back();
  }
  return value;
}

std::vector<Term> ScalarOps::cells(const Scalars& value, const Type& type) {
  Scalars stored = value;
  if (value.is_number) {
    stored.parts = {Arithmetic(graph_).undefined_if(value.fault, value.only())};
    stored.missing = graph_.unless(value.missing, value.fault);
  }
  std::vector<Term> cells = words(stored, type);
  if (!value.is_number) cells.push_back(value.fault);
  return cells;
}

Scalars ScalarOps::from_cells(const Type& type, std::vector<Term> cells) {
  if (type.is(TypeKind::Number)) return from_words(type, std::move(cells));
  const Term is_fault = cells.back();
  cells.pop_back();
  Scalars value = from_words(type, std::move(cells));
  value.fault = is_fault;
  return value;
}

Term ScalarOps::widened(Term term) {
  return term->kind == Kind::Bool ? graph_.select(term, graph_.integer(1), graph_.integer(0))
                                  : term;
}

Scalars ScalarOps::load_item(const Type& type, Term address, Term index) {
  const std::vector<Kind> kinds = word_kinds(type);
  const Term first = graph_.apply(KernelOp::IntMultiply, index, graph_.integer(std::ssize(kinds)));
  std::vector<Term> words;
  for (const Kind kind : kinds) {
    const Term at = graph_.apply(KernelOp::IntAdd, first, graph_.integer(std::ssize(words)));
    const Term word = graph_.load(kind == Kind::Float ? kind : Kind::Int, address, at);
    words.push_back(kind == Kind::Bool ? graph_.apply(KernelOp::IntLess, graph_.integer(0), word)
                                       : word);
  }
  return from_words(type, std::move(words));
}

std::vector<Scalars> ScalarOps::load_fields(const std::vector<Type>& types, Term address,
                                            Term index) {
  const Scalars all = load_item(Type::record({}, types), address, index);
  std::vector<Scalars> fields;
  auto next = all.parts.begin();
  for (const Type& type : types) {
    const auto first = std::exchange(next, next + std::ssize(word_kinds(type)));
    fields.push_back(from_words(type, {first, next}));
  }
  return fields;
}

std::vector<Term> ScalarOps::key_words(const Scalars& value) {
  std::vector<Term> keys;
  keys.reserve(value.parts.size());
  for (const Term part : value.parts) {
    keys.push_back(part->kind == Kind::Float
                       ? graph_.call(kernel::Routine::NumberKey, Kind::Int, {part})
                       : widened(part));
  }
  return keys;
}

}  // namespace tare::plan
