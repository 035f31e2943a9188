// Spreads missing values and faults, and moves values to and from memory.
#include "compiler/plan/flat.h"

#include <algorithm>

#include "compiler/plan/arithmetic.h"
#include "compiler/plan/layout.h"

namespace tare::plan {

using kernel::Op;

Flat Flats::of(const Type& type, std::vector<Term> parts) {
  return {std::move(parts), graph_.boolean(false), graph_.boolean(false),
          type.is(TypeKind::Number)};
}

Flat Flats::none(const Type& type) {
  Flat flat = of(type, {});
  for (const Kind kind : part_kinds(type)) flat.parts.push_back(graph_.constant(kind, 0));
  flat.missing = graph_.boolean(true);
  return flat;
}

Term Flats::fault(const Flat& value) {
  if (!value.is_number) return value.fault;
  return graph_.either(value.fault,
                       graph_.unless(graph_.apply(Op::IsNan, value.only()), value.missing));
}

Term Flats::margin(const Flat& value) {
  return value.margin != nullptr ? value.margin : graph_.constant(value.only()->kind, 0);
}

Term Flats::usable(const Flat& value) {
  return graph_.negation(graph_.either(value.missing, fault(value)));
}

Flat Flats::spread(Flat result, std::span<const Flat> operands, bool keeps_nan) {
  for (const Flat& operand : operands)
    result.missing = graph_.either(result.missing, operand.missing);
  for (const Flat& operand : operands) {
    // A NaN would pass for harmless once something else has made the result missing.
    const bool carried = keeps_nan && result.missing == operand.missing;
    result.fault = graph_.either(result.fault, carried ? operand.fault : fault(operand));
  }
  return result;
}

Flat Flats::found(Flat result, Term nothing, bool lenient) {
  if (lenient) {
    result.missing = graph_.either(result.missing, nothing);
  } else {
    result.fault = graph_.either(result.fault, graph_.unless(nothing, result.missing));
  }
  return result;
}

Flat Flats::select(Term condition, const Flat& then, const Flat& otherwise) {
  Flat result = then;
  for (size_t part = 0; part < result.parts.size(); ++part) {
    result.parts[part] = graph_.select(condition, then.parts[part], otherwise.parts[part]);
  }
  result.missing = graph_.select(condition, then.missing, otherwise.missing);
  result.fault = graph_.select(condition, then.fault, otherwise.fault);
  if (then.margin != nullptr || otherwise.margin != nullptr)
    result.margin = graph_.select(condition, margin(then), margin(otherwise));
  return result;
}

std::vector<Term> Flats::words(const Flat& value, const Type& type) {
  std::vector<Term> words = value.parts;
  if (type.optional) words.push_back(value.missing);
  return words;
}

Flat Flats::from_words(const Type& type, std::vector<Term> words) {
  Flat flat = of(type, std::move(words));
  if (type.optional) {
    flat.missing = flat.parts.back();
    flat.parts.pop_back();
  }
  return flat;
}

std::vector<Term> Flats::cells(const Flat& value, const Type& type) {
  Flat stored = value;
  if (value.is_number) {
    stored.parts = {Arithmetic(graph_).undefined_if(value.fault, value.only())};
    stored.missing = graph_.unless(value.missing, value.fault);
  }
  std::vector<Term> cells = words(stored, type);
  if (!value.is_number) cells.push_back(value.fault);
  return cells;
}

Flat Flats::from_cells(const Type& type, std::vector<Term> cells) {
  if (type.is(TypeKind::Number)) return from_words(type, std::move(cells));
  const Term is_fault = cells.back();
  cells.pop_back();
  Flat flat = from_words(type, std::move(cells));
  flat.fault = is_fault;
  return flat;
}

Term Flats::widened(Term term) {
  return term->kind == Kind::Bool ? graph_.select(term, graph_.integer(1), graph_.integer(0))
                                  : term;
}

Flat Flats::load_item(const Type& type, Term address, Term index) {
  const std::vector<Kind> kinds = word_kinds(type);
  const Term first = graph_.apply(Op::IntMultiply, index, graph_.integer(std::ssize(kinds)));
  std::vector<Term> words;
  for (const Kind kind : kinds) {
    const Term at = graph_.apply(Op::IntAdd, first, graph_.integer(std::ssize(words)));
    const Term word = graph_.load(kind == Kind::Float ? kind : Kind::Int, address, at);
    words.push_back(kind == Kind::Bool ? graph_.apply(Op::IntLess, graph_.integer(0), word) : word);
  }
  return from_words(type, std::move(words));
}

std::vector<Flat> Flats::load_fields(const std::vector<Type>& types, Term address, Term index) {
  const Flat all = load_item(Type::record({}, types), address, index);
  std::vector<Flat> fields;
  auto next = all.parts.begin();
  for (const Type& type : types) {
    const auto first = std::exchange(next, next + std::ssize(word_kinds(type)));
    fields.push_back(from_words(type, {first, next}));
  }
  return fields;
}

std::vector<Term> Flats::key_words(const Flat& value) {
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
