// Lowers names, constants and control flow, and sends every other operation to its subject.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"

namespace tare::plan {

namespace {

using KernelOp = kernel::Op;

bool reads_cycle(const Model& model, const Expr& formula, int cycle) {
  bool reads = false;
  std::unordered_set<const Expr*> seen;
  walk(formula, seen, [&](const Expr& part) {
    reads = reads || (part.op == Op::Column &&
                      model[{part.table, static_cast<int>(part.index)}].cycle == cycle);
  });
  return reads;
}

// The nearest parts of a formula that are worked out whenever it is. Lists are left out, since one
// that is only gone through must not be put in memory.
std::vector<const Expr*> surely_needed(const Expr& formula) {
  constexpr size_t kMostParts = 64;
  std::vector<const Expr*> parts{&formula};
  for (size_t next = 0; next < parts.size() && parts.size() < kMostParts; ++next) {
    const Expr& part = *parts[next];
    if (part.is_sim() || part.type.is(TypeKind::List)) continue;
    const bool is_lazy = part.op == Op::If || part.op == Op::And || part.op == Op::Or ||
                         part.op == Op::Fallback || part.op == Op::Require;
    for (const ExprPtr& operand :
         std::span(part.operands).first(is_lazy ? 1 : part.operands.size()))
      parts.push_back(operand.get());
  }
  std::erase_if(parts, [](const Expr* part) {
    return part->operands.empty() || part->type.is(TypeKind::List);
  });
  return parts;
}

}  // namespace

Lowering::Lowering(Translation& translation, int depth, int cycle)
    : translation_(translation),
      model_(translation.model),
      graph_(translation.graph),
      scalars_(graph_),
      math_(graph_),
      cycle_(cycle),
      scope_(&scopes_.emplace_back()),
      depth_(depth) {}

Lowering::Checkpoint::Checkpoint(Lowering& owner)
    : owner_(owner),
      scope_(owner.scope_),
      depth_(owner.depth_),
      segments_(owner.segments_),
      lone_(owner.lone_),
      guards_(owner.guards_) {}

Lowering::Checkpoint::~Checkpoint() {
  owner_.scope_ = scope_;
  owner_.depth_ = depth_;
  owner_.segments_ = segments_;
  owner_.lone_ = lone_;
  owner_.guards_ = std::move(guards_);
}

void Lowering::bind(const Expr& variable, Scalars value) {
  scope_ = &scopes_.emplace_back(Scope{scope_, &variable, std::move(value)});
}

Scalars Lowering::lower(const Expr& expr) {
  Scope* home = scope_;
  while (home->parent != nullptr &&
         !std::ranges::binary_search(expr.free_variables, home->variable)) {
    home = home->parent;
  }
  if (expr.op == Op::Variable) return home->value;
  if (cycle_ >= 0 && expr.is_closed() && !reads_cycle(model_, expr, cycle_)) {
    // Under the cell's guards, what must be the same for all, such as a table's rows, would not be.
    const int cycle = std::exchange(cycle_, -1);
    Scalars value = lower(expr);
    cycle_ = cycle;
    return value;
  }

  const Checkpoint checkpoint(*this);
  if (expr.is_closed() && cycle_ < 0) {
    // It will be a stage of its own, which knows nothing of the rows around it.
    depth_ = 0;
    segments_ = nullptr;
    lone_ = {};
    std::erase_if(guards_, [](Term guard) { return !guard->is_closed(); });
    // A table has the same rows wherever it is read, since its rows index shared arrays.
    const auto gives_rows = [&](const Table& table) {
      return table.combinations.get() == &expr ||
             std::ranges::any_of(table.clauses, [&](const Clause& clause) {
               return &underlying(*clause.source) == &expr;
             });
    };
    if (!guards_.empty() && expr.type.is(TypeKind::List) &&
        std::ranges::any_of(model_.tables, gives_rows))
      guards_.clear();
  }
  const auto [first, last] = home->remembered.equal_range(&expr);
  for (auto known = first; known != last; ++known) {
    const std::vector<Term>& guards = known->second.guards;
    if (guards.size() <= guards_.size() &&
        std::equal(guards.begin(), guards.end(), guards_.begin())) {
      used_guards_ = used_guards_ || known->second.guarded;
      return known->second.value;
    }
  }
  const bool used_before = std::exchange(used_guards_, false);
  Remembered made{.guards = guards_};
  made.value = translate(expr);
  made.guarded = used_guards_;
  if (!made.guarded) made.guards.clear();
  used_guards_ = used_guards_ || used_before;
  return home->remembered.emplace(&expr, std::move(made))->second.value;
}

Scalars Lowering::translate(const Expr& expr) {
  switch (expr.op) {
    case Op::Constant:
      return constant(expr.value, expr.type);
    case Op::Param:
      return param(expr);
    case Op::Let:
      return let(expr.index);
    case Op::Named:
      return lower(expr[0]);
    case Op::Convert:
      if (expr.type.is(TypeKind::List) && expr[0].type.is(TypeKind::List) &&
          !same_values(expr.type, expr[0].type)) {
        return collected(items_of(expr, expr.is_closed()), expr.type.item(), -1);
      }
      return convert(lower(expr[0]), expr[0].type, expr.type);
    case Op::Require:
      return require(expr);
    case Op::Faulted:
      return scalars_.of(expr.type, {scalars_.fault(lower(expr[0]))});
    case Op::If:
      return choice(expr);
    case Op::And:
    case Op::Or:
    case Op::Not:
      return logic(expr);
    case Op::Fallback:
      return fallback(expr);
    case Op::Present: {
      const Scalars value = lower(expr[0]);
      Scalars result = scalars_.of(expr.type, {graph_.negation(value.missing)});
      result.fault = scalars_.fault(value);
      if (!value.missing->is_false() && !expr[0].type.is(TypeKind::Bool))
        result.margin.unsure = value.margin.unsure;
      return result;
    }
    case Op::MakeRecord:
      return make_record(expr);
    case Op::Field:
      return field(expr);
    case Op::MakeList:
      return make_list(expr);
    case Op::Range:
    case Op::Each:
    case Op::EachOf:
    case Op::Rows:
      return collected(items_of(expr, expr.is_closed()), expr.type.item(), -1);
    case Op::First: {
      const Items items = items_of(expr[0], expr.is_closed());
      Scalars list = collected(items, expr.type.item(), expr.index);
      if (items.may_differ()) {
        list.margin.unsure = doubt_of_first(expr);
        if (const Term unsure = items.item.margin.unsure)
          list.margin.unsure = scalars_.any_of(list.margin.unsure, finds(items.nest, unsure));
      }
      return shared_by_group(std::move(list), expr.type, items.nest);
    }
    case Op::Item:
      return item(expr);
    case Op::Any:
    case Op::All:
      return quantifier(expr);
    case Op::Length:
    case Op::Rank:
    case Op::Interpolate:
      return list_operation(expr);
    case Op::Lookup:
      return lookup(expr);
    case Op::Column:
    case Op::Position:
    case Op::SourceCell:
    case Op::IsSet:
      return column(expr);
    case Op::Find:
      return find(expr);
    case Op::Chance:
    case Op::Roll:
    case Op::Uniform:
    case Op::Pick:
      return draw(expr);
    case Op::Simulate:
    case Op::Trace:
      return simulate(expr);
    case Op::Outcomes:
      return outcomes(expr);
    case Op::TooClose: {
      const Scalars condition = lower(expr[0]);
      return scalars_.of(expr.type, {graph_.both(scalars_.doubt(condition), scalars_.usable(condition))});
    }
    case Op::Equilibrium:
      return equilibrium(expr);
    case Op::Previous:
    case Op::Next:
      return neighbour(expr);
    default:
      break;
  }
  if (expr.op >= Op::Sort) return aggregate(expr);
  if (expr.op >= Op::Concatenate) return text_operation(expr);
  if (expr.op >= Op::MakeDice || expr.type.is(TypeKind::Dice)) return dice_operation(expr);
  return expr.op >= Op::Add ? arithmetic(expr) : comparison(expr);
}

Scalars Lowering::lower_under(Term guard, const Expr& expr) {
  const Checkpoint checkpoint(*this);
  if (!guard->is_true()) guards_.push_back(guard);
  return lower(expr);
}

std::vector<Scalars> Lowering::lower_operands(const Expr& expr) {
  std::vector<Scalars> operands;
  operands.reserve(expr.operands.size());
  for (const ExprPtr& operand : expr.operands) operands.push_back(lower(*operand));
  return operands;
}

Scalars Lowering::constant(const Value& value, const Type& type) {
  if (value.is<Missing>()) return scalars_.none(type);
  switch (type.kind) {
    case TypeKind::Number:
      return scalars_.of(type, {graph_.number(value.as<double>())});
    case TypeKind::Bool:
      return scalars_.of(type, {graph_.boolean(value.as<bool>())});
    case TypeKind::Choice: {
      const auto found = std::ranges::find(*type.names, value.as<std::string>());
      return scalars_.of(type, {graph_.integer(found - type.names->begin())});
    }
    case TypeKind::Dice: {
      const Dice& dice = value.as<Dice>();
      return scalars_.of(
          type, {graph_.number(dice.count), graph_.number(dice.sides), graph_.number(dice.bonus)});
    }
    case TypeKind::List: {
      Expr list{.op = Op::MakeList, .type = type};
      for (const Value& one : value.as<List>()) {
        list.operands.push_back(make({.op = Op::Constant, .type = type.item(), .value = one}));
      }
      return make_list(*made_.emplace_back(make(std::move(list))));
    }
    default:
      return scalars_.of(type, {graph_.text(value.as<std::string>())});
  }
}

Scalars Lowering::param(const Expr& expr) {
  std::vector<Term> words;
  for (const Kind kind : word_kinds(expr.type)) {
    const Input input{.what = Input::What::Param,
                      .index = static_cast<int>(expr.index),
                      .part = static_cast<int>(words.size())};
    words.push_back(graph_.input(
        input, kind, kind == Kind::Float ? translation_.options.bounds(input) : Bounds{}));
  }
  return scalars_.from_words(expr.type, std::move(words));
}

Scalars Lowering::let(int64_t index) {
  if (const auto known = translation_.lets.find(index); known != translation_.lets.end()) {
    return known->second;
  }
  const Definition& definition = model_.lets[index];
  const std::string outer_name = graph_.name_stages(definition.name);
  Scalars value = Lowering(translation_).lower(*definition.formula);
  std::vector<Term> cells = scalars_.cells(value, definition.type);
  if (!are_few_operations(cells)) {
    Node stage{.form = Form::Scalar, .operands = cells, .results = cycle_kinds(definition.type)};
    const Term stored = graph_.make(std::move(stage));
    for (size_t at = 0; at < cells.size(); ++at) {
      if (!cells[at]->is(Form::Constant)) cells[at] = graph_.result(stored, static_cast<Word>(at));
    }
    Margin margin = std::move(value.margin);
    value = scalars_.from_cells(definition.type, std::move(cells));
    value.margin = std::move(margin);
  }
  graph_.name_stages(outer_name);
  return translation_.lets[index] = value;
}

Scalars Lowering::choice(const Expr& expr) {
  const Scalars condition = lower(expr[0]);
  // What both branches need would otherwise be made once for each, doubling at every `if` inside
  // it.
  const std::vector<const Expr*> needed_by_then = surely_needed(expr[1]);
  for (const Expr* part : surely_needed(expr[2])) {
    if (std::ranges::find(needed_by_then, part) != needed_by_then.end())
      lower_under(scalars_.usable(condition), *part);
  }
  const Checkpoint checkpoint(*this);
  if (const Term is_known = scalars_.usable(condition); !is_known->is_true())
    guards_.push_back(is_known);
  const Term doubt = condition.margin.unsure;
  const auto branch = [&](Term guard, const Expr& formula) {
    return lower_under(widening_ ? scalars_.any_of(guard, doubt) : guard, formula);
  };
  const Scalars then = branch(condition.only(), expr[1]);
  const Scalars otherwise = branch(graph_.negation(condition.only()), expr[2]);
  Scalars result = scalars_.select(condition.only(), then, otherwise);
  if (doubt != nullptr) result.margin = margin_of_choice(expr, condition, result);
  result.fault = graph_.either(condition.fault, graph_.unless(result.fault, condition.missing));
  result.missing = graph_.either(result.missing, condition.missing);
  return result;
}

Scalars Lowering::logic(const Expr& expr) {
  Scalars left = lower(expr[0]);
  if (expr.op == Op::Not) {
    left.parts = {graph_.negation(left.only())};
    return left;
  }
  // `or` is `and` with true and false changing places.
  const auto oriented = [&](Term term) { return expr.op == Op::Or ? graph_.negation(term) : term; };
  const Term undecided = graph_.either(oriented(left.only()), left.missing);
  const Scalars right = lower_under(graph_.unless(undecided, left.fault), expr[1]);
  Scalars result = scalars_.of(expr.type, {oriented(graph_.both(undecided, oriented(right.only())))});
  result.missing = graph_.both(
      undecided, graph_.either(right.missing, graph_.both(left.missing, oriented(right.only()))));
  result.fault = graph_.either(left.fault, graph_.both(undecided, right.fault));
  if (const Term doubt = left.margin.unsure) {
    const Scalars other = flatten_if_possible(graph_.unless(undecided, left.fault), doubt, expr[1]);
    const Term may_agree =
        graph_.either(oriented(other.only()), graph_.negation(scalars_.usable(other)));
    result.margin.unsure =
        graph_.either(graph_.both(doubt, may_agree),
                      graph_.both(graph_.either(undecided, doubt), scalars_.doubt(other)));
  } else if (right.margin.is_set()) {
    result.margin.unsure = graph_.both(undecided, right.margin.unsure);
  }
  return result;
}

Scalars Lowering::fallback(const Expr& expr) {
  Scalars value = lower(expr[0]);
  const Term absent = std::exchange(value.missing, graph_.boolean(false));
  const Scalars otherwise = lower_under(graph_.unless(absent, value.fault), expr[1]);
  Scalars result = scalars_.select(absent, otherwise, value);
  result.fault = graph_.either(value.fault, graph_.both(absent, otherwise.fault));
  if (!expr.type.is(TypeKind::Bool))
    result.margin.unsure = scalars_.any_of(result.margin.unsure, value.margin.unsure);
  return result;
}

Scalars Lowering::require(const Expr& expr) {
  Scalars value = lower(expr[0]);
  const Scalars condition = lower(expr[1]);
  const Term broken = graph_.negation(graph_.either(condition.only(), condition.missing));
  value.fault = graph_.either(value.fault, graph_.either(condition.fault, broken));
  return value;
}

Scalars Lowering::make_record(const Expr& expr) {
  Scalars record = scalars_.of(expr.type, {});
  Margin& margin = record.margin;
  bool has_bounds = false;
  for (size_t index = 0; index < expr.operands.size(); ++index) {
    const Scalars value = lower(expr[index]);
    const std::vector<Term> words = scalars_.words(value, (*expr.type.parts)[index]);
    record.parts.insert(record.parts.end(), words.begin(), words.end());
    record.fault = graph_.either(record.fault, scalars_.fault(value));
    margin.low.insert(margin.low.end(), value.lows().begin(), value.lows().end());
    margin.high.insert(margin.high.end(), value.highs().begin(), value.highs().end());
    margin.low.resize(record.parts.size(), value.missing);
    margin.high.resize(record.parts.size(), value.missing);
    margin.unsure = scalars_.any_of(margin.unsure, value.margin.unsure);
    has_bounds = has_bounds || !value.margin.low.empty();
  }
  if (!has_bounds) margin = {.unsure = margin.unsure};
  return record;
}

Scalars Lowering::field(const Expr& expr) {
  Scalars record = lower(expr[0]);
  const std::vector<Type>& fields = *expr[0].type.parts;
  Word first = 0;
  for (int64_t before = 0; before < expr.index; ++before)
    first += std::ssize(word_kinds(fields[before]));
  const Type& type = fields[expr.index];
  const auto field_in = [&](const std::vector<Term>& words) {
    const auto start = words.begin() + first;
    return scalars_.from_words(type, {start, start + std::ssize(word_kinds(type))});
  };
  Scalars value = field_in(record.parts);
  value.margin.unsure = record.margin.unsure;
  if (!record.margin.low.empty() &&
      (value.is_number || type.is(TypeKind::List) || type.is(TypeKind::Record))) {
    value.margin.low = field_in(record.margin.low).parts;
    value.margin.high = field_in(record.margin.high).parts;
  }
  record.margin = {};
  return scalars_.spread(std::move(value), {&record, 1}, false);
}

Scalars Lowering::convert(Scalars value, const Type& from, const Type& to) {
  if (from.is(TypeKind::None)) {
    Scalars none = scalars_.none(to);
    none.fault = value.fault;
    return none;
  }
  if (from.kind == to.kind && (!from.is(TypeKind::Choice) || same_values(from, to))) return value;
  Scalars result = scalars_.of(to, {value.only()});
  Term unknown = graph_.boolean(false);
  if (to.is(TypeKind::Dice)) {
    result.parts = {graph_.number(0), graph_.number(0),
                    math_.to_base(value.only(), to.size.denominator, to.size.numerator)};
  } else if (to.is(TypeKind::Number)) {
    result.parts = {graph_.apply(KernelOp::ToFloat, value.only())};
  } else if (from.is(TypeKind::Number)) {
    // Infinity, the greatest of nothing, becomes the first choice, which is safe to read.
    result.parts = {graph_.apply(KernelOp::ToInt, value.only())};
  } else {
    const std::vector<std::string>& names = *(from.is(TypeKind::Choice) ? from : to).names;
    result.parts = {graph_.integer(0)};
    unknown = graph_.boolean(!to.is(TypeKind::Text));
    for (const std::string& name : names) {
      if (to.is(TypeKind::Choice) && std::ranges::find(*to.names, name) == to.names->end())
        continue;
      const Term matches =
          graph_.apply(KernelOp::IntEqual, value.only(), constant(name, from).only());
      result.parts = {graph_.select(matches, constant(name, to).only(), result.only())};
      unknown = graph_.unless(unknown, matches);
    }
  }
  return scalars_.found(scalars_.spread(std::move(result), {&value, 1}, false), unknown, false);
}

}  // namespace tare::plan
