// Interns terms, and works out what follows from each one's operands.
#include "compiler/terms/graph.h"

#include <algorithm>
#include <utility>

#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using kernel::Fold;
using kernel::Op;

constexpr auto kMostTurns = static_cast<double>(limits::kRows);

Bounds fold_bounds(Fold fold, const Bounds& item) {
  const bool finite = item.magnitude() * kMostTurns < kInfinity;
  if (fold == Fold::Sum) {
    return {std::min(item.low, 0.0) * 2 * kMostTurns, std::max(item.high, 0.0) * 2 * kMostTurns,
            item.whole, item.may_be_nan || !finite};
  }
  return {.whole = item.whole, .may_be_nan = item.may_be_nan || fold == Fold::Product};
}

Bounds result_bounds(const Node& several, Word index) {
  if (several.is(Form::Scalar)) return several.operands[index]->bounds;
  if (several.is(Form::Tabulate)) return several.operands[index + 1]->bounds;
  constexpr size_t kWithOneWord = 5;
  if (several.is(Form::Collect) && index == 0 && several.operands.size() == kWithOneWord)
    return several.operands.back()->bounds;
  if (!several.is(Form::Call)) return {};
  using kernel::Routine;
  switch (static_cast<Routine>(several.value)) {
    case Routine::WithoutNoise: {
      const Bounds& sum = several.operands[1]->bounds;
      return {std::min(2 * sum.low, 0.0), std::max(2 * sum.high, 0.0), sum.whole, false};
    }
    case Routine::TextLength:
      return {0, kMostTurns, true, false};
    case Routine::FoldGroups:
      return fold_bounds(static_cast<Fold>(several.operands[5]->value),
                         several.operands[4]->bounds);
    case Routine::RunningFolds:
      if (index == 0) return {};
      return fold_bounds(static_cast<Fold>(several.operands[6]->value),
                         several.operands[5]->bounds);
    case Routine::ReplaceTail: {
      Bounds bounds = several.operands[1]->bounds;
      for (size_t at = 5; at < several.operands.size(); ++at) {
        bounds = either_of(bounds, several.operands[at]->bounds);
      }
      return bounds;
    }
    default:
      return {};
  }
}

bool is_count(Term integer) { return integer->is(Form::Variable) || integer->counts_rows; }

Bounds bounds_of(const Node& node) {
  const std::vector<Term>& operands = node.operands;
  switch (node.form) {
    case Form::Constant:
      return node.kind == Kind::Float ? Bounds::of(node.number()) : Bounds{};
    case Form::Input:
      return node.bounds;
    case Form::Pure:
      if (node.is(Op::ToFloat)) {
        return is_count(operands[0]) ? Bounds{0, kMostTurns, true, false}
                                     : Bounds{-0x1p63, 0x1p63, true, false};
      }
      if (node.kind != Kind::Float) return {};
      return bounds_after(static_cast<Op>(node.value), operands.front()->bounds,
                          operands.back()->bounds);
    case Form::Known:
      if (static_cast<Known>(node.value) == Known::OneToTwo) return {1, 2, false, false};
      return {.whole = static_cast<Known>(node.value) == Known::Whole, .may_be_nan = false};
    case Form::Select:
      return either_of(operands[1]->bounds, operands[2]->bounds);
    case Form::Load:
      return node.kind == Kind::Float ? operands[0]->bounds : Bounds{};
    case Form::Result:
      return result_bounds(*operands[0], node.value);
    case Form::Fold:
    case Form::Reduce:
      return fold_bounds(static_cast<Fold>(node.value), operands.back()->bounds);
    default:
      return {};
  }
}

}  // namespace

size_t Graph::Hash::operator()(Term node) const {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  uint64_t hash = (static_cast<uint64_t>(node->value) * kOdd) + static_cast<uint64_t>(node->form) +
                  (static_cast<uint64_t>(node->level) << 8);
  for (const Term operand : node->operands) {
    hash = (std::rotl(hash, 23) ^ std::hash<Term>()(operand)) * kOdd;
  }
  // `size_t` may keep only the low half, in which round floats are all alike.
  return static_cast<size_t>(hash ^ (hash >> 32));
}

bool Graph::Same::operator()(Term a, Term b) const {
  return a->form == b->form && a->kind == b->kind && a->value == b->value && a->level == b->level &&
         a->operands == b->operands;
}

Term Graph::make(Node node) {
  const Term simpler = simplified(node);
  return simpler != nullptr ? simpler : keep(std::move(node));
}

Term Graph::keep(Node node) {
  if (const auto found = known_.find(&node); found != known_.end()) return *found;
  if (node.is(Form::Variable) || node.is(Form::Carried)) node.free = level_bit(node.level);
  for (const Term operand : node.operands) {
    node.free |= operand->free;
    node.stage_height = std::max(node.stage_height, operand->stage_height);
    node.loop_height = std::max(node.loop_height, operand->loop_height);
    if (node.sim == nullptr) node.sim = operand->sim;
    node.reads_memory = node.reads_memory || operand->reads_memory;
  }
  if (node.is_loop()) {
    node.free &= ~level_bit(node.level);
    ++node.loop_height;
  }
  if (node.is_stage()) {
    node.free = 0;
    ++node.stage_height;
  }
  if (node.is_closed()) node.loop_height = 0;
  if (node.is_closed()) node.sim = nullptr;
  node.reads_memory = !node.is_closed() && (node.reads_memory || node.is(Form::Read));
  node.bounds = bounds_of(node);

  Node* const term = &nodes_.emplace_back(std::move(node));
  if (term->is(Form::Loop) && term->value == kSimLoop && !term->is_closed()) term->sim = term;
  known_.insert(term);
  if (term->is_closed() && term->form >= Form::Call) names_[term] = current_name_;
  return term;
}

Term Graph::input(const Input& input, Kind kind, const Bounds& bounds) {
  Term& term = input_terms_[input];
  if (term == nullptr) {
    inputs_.push_back(input);
    // A cycle's arrays change from one cell to the next, so nothing that reads them is closed.
    const bool changes =
        input.what == Input::What::CycleCells || input.what == Input::What::CycleDone;
    term = keep({.form = Form::Input,
                 .kind = kind,
                 .value = std::ssize(inputs_) - 1,
                 .free = changes ? level_bit(0) : 0,
                 .bounds = input.what == Input::What::Zeros ? Bounds::of(0) : bounds,
                 .counts_rows = input.what == Input::What::RowCount});
  }
  return term;
}

Term Graph::apply(Op op, Term a, Term b) {
  Node node{Form::Pure, kernel::result_kind(op), static_cast<Word>(op), 0, {a}};
  if (b != nullptr) node.operands.push_back(b);
  return make(std::move(node));
}

Term Graph::select(Term condition, Term then, Term otherwise) {
  return make({Form::Select, then->kind, 0, 0, {condition, then, otherwise}});
}

Term Graph::after(Term value, std::span<const Term> earlier) {
  if (earlier.empty()) return value;
  Node node{Form::After, value->kind, 0, 0, {value}};
  node.operands.insert(node.operands.end(), earlier.begin(), earlier.end());
  return make(std::move(node));
}

Term Graph::call_several(kernel::Routine routine, std::vector<Kind> results,
                         std::vector<Term> operands, Term guard) {
  operands.insert(operands.begin(), guard != nullptr ? guard : boolean(true));
  return make({Form::Call, Kind::Int, static_cast<Word>(routine), 0, std::move(operands),
               std::move(results)});
}

std::vector<Term> Graph::tabulate(Term count, const std::vector<Term>& values, bool holds_lists) {
  const auto is_array_already = [&](Term value) {
    return value->is(Form::Load) && value->operands[0]->is_closed() &&
           value->operands[1] == variable(0);
  };
  Node node{Form::Tabulate, Kind::Int, holds_lists ? 1 : 0, 0, {count}};
  for (const Term value : values) {
    if (!is_array_already(value)) node.operands.push_back(value);
  }
  node.results.assign(node.operands.size() - 1, Kind::Int);
  const Term stage = make(std::move(node));
  std::vector<Term> addresses;
  addresses.reserve(values.size());
  Word next = 0;
  for (const Term value : values) {
    addresses.push_back(is_array_already(value) ? value->operands[0] : result(stage, next++));
  }
  return addresses;
}

Term Graph::substitute(Term term, Substitution replacements) {
  uint64_t levels = 0;
  for (const auto& [key, replacement] : replacements) levels |= level_bit(key->innermost_level());
  return replaced(term, levels, replacements);
}

Term Graph::replaced(Term term, uint64_t levels, Substitution& done) {
  if ((term->free & levels) == 0 || (term->operands.empty() && !done.contains(term))) return term;
  if (const auto found = done.find(term); found != done.end()) return found->second;
  Node copy{term->form, term->kind, term->value, term->level, {}, term->results};
  copy.operands.reserve(term->operands.size());
  for (const Term operand : term->operands)
    copy.operands.push_back(replaced(operand, levels, done));
  return done[term] = make(std::move(copy));
}

std::string Graph::name_of(Term term) const {
  const auto found = names_.find(term);
  return found == names_.end() ? "" : found->second;
}

}  // namespace tare::plan
