// Spreads missing values and faults, and moves values to and from memory.
#include "compiler/plan/flat.h"

#include <algorithm>
#include <limits>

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

Term Flats::doubt(const Flat& value) {
  const Margin& margin = value.margin;
  Term doubt = any_of(graph_.boolean(false), margin.unsure);
  for (size_t part = 0; part < margin.low.size(); ++part) {
    if (margin.low[part] == margin.high[part]) continue;
    doubt = graph_.either(doubt, margin.low[part]->kind == Kind::Float
                                     ? graph_.apply(Op::Less, margin.low[part], margin.high[part])
                                     : graph_.boolean(true));
  }
  return doubt;
}

Bounds Flats::bounds(const Flat& value) {
  const Bounds known{value.lows().front(), value.highs().front()};
  if (value.margin.unsure == nullptr) return known;
  const double endless = std::numeric_limits<double>::infinity();
  return {graph_.select(value.margin.unsure, graph_.number(-endless), known.low),
          graph_.select(value.margin.unsure, graph_.number(endless), known.high)};
}

Bounds Flats::joined(Bounds a, Bounds b) {
  return {graph_.apply(Op::Min, a.low, b.low), graph_.apply(Op::Max, a.high, b.high)};
}

Margin Flats::between(Bounds bounds) {
  const auto or_else = [&](Term end, double otherwise) {
    return graph_.select(graph_.apply(Op::IsNan, end), graph_.number(otherwise), end);
  };
  const double endless = std::numeric_limits<double>::infinity();
  return {{or_else(bounds.low, -endless)}, {or_else(bounds.high, endless)}};
}

Term Flats::any_of(Term a, Term b) {
  if (a == nullptr || b == nullptr) return a == nullptr ? b : a;
  return graph_.either(a, b);
}

Term Flats::usable(const Flat& value) {
  return graph_.negation(graph_.either(value.missing, fault(value)));
}

Flat Flats::spread(Flat result, std::span<const Flat> operands, bool keeps_nan) {
  if (!result.margin.is_set()) {
    for (const Flat& operand : operands) {
      if (operand.margin.is_set())
        result.margin.unsure = any_of(result.margin.unsure, doubt(operand));
    }
  }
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

Flat Flats::picked_by(Flat value, const Flat& choice) {
  if (choice.margin.is_set()) value.margin.unsure = any_of(value.margin.unsure, doubt(choice));
  return value;
}

Flat Flats::select(Term condition, const Flat& then, const Flat& otherwise) {
  Flat result = then;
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
