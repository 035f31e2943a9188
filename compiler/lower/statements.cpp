// A run changes its own memory in place. A question about a part of a sim, as when a fault is
// traced, changes a copy.
#include "compiler/lower/statements.h"

#include <fmt/format.h>

#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"
#include "compiler/terms/loop_builder.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

// Where a changing field lies among its member's words.
size_t first_word_of(const Expr& access) {
  const std::vector<Type>& fields = *access[1].type.address().parts;
  size_t first = 0;
  for (int64_t before = 0; before < access.index; ++before) first += word_count(fields[before]);
  return first;
}

const void* group_of(const Expr& access) { return access[1].type.address().names.get(); }

// All that must hold for this line of the run to be reached.
Term line_guard(Lowering& context) {
  const std::vector<Term>& guards = context.site.guards;
  return guard_for(
      context.graph,
      {guards.begin() + static_cast<ptrdiff_t>(context.site.outer_guards), guards.end()},
      ~uint64_t{0});
}

void keep_before_write(Site& site, Term term) {
  if (term->reads_memory) site.before_write.push_back(term);
}

// `change` takes the address to work on, and gives the terms that it leads to.
std::vector<Term> with_own_memory(Lowering& context, Term memory, std::span<const Term> unchanged,
                                  const std::function<std::vector<Term>(Term)>& change) {
  if (context.site.owns_memory) return change(memory);
  return in_own_loop(
      context,
      [&](Term inside) {
        context.site.owns_memory = true;
        context.site.before_write.clear();
        return change(context.graph.call(kernel::Routine::CopyMemory, Kind::Int, {memory, inside}));
      },
      unchanged);
}

// A fault in the memory reaches the end of the step by itself, so no read need pass it on.
Scalars lower_read(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  const Term memory = context.lower(expr[0]).only();
  const Scalars member = context.lower(expr[1]);
  const Type& type = (*expr[1].type.address().parts)[expr.index];
  std::vector<Term> words;
  for (size_t at = first_word_of(expr); const Kind kind : word_kinds(type)) {
    const Term index =
        graph.apply(KernelOp::IntAdd, member.parts.back(), graph.integer(static_cast<Word>(at)));
    const Term word = graph.read(kind == Kind::Float ? kind : Kind::Int, memory, index);
    const bool is_whole =
        context.site.knows_fields && !context.fractional.contains({group_of(expr), at});
    ++at;
    words.push_back(kind == Kind::Bool ? graph.apply(KernelOp::IntLess, graph.integer(0), word)
                    : kind == Kind::Float
                        ? graph.known(word, is_whole ? Known::Whole : Known::Defined)
                        : word);
  }
  return context.scalars.spread(context.scalars.from_words(type, std::move(words)), {&member, 1},
                                false);
}

Scalars lower_write(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Scalars member = context.lower(expr[1]);
  const Scalars value = context.lower(expr[2]);
  const Scalars before = context.lower(expr[0]);
  Scalars after = scalars.of(expr.type, {});
  const Term fault = graph.either(member.fault, scalars.fault(value));
  after.fault = graph.either(before.fault, fault);
  const std::vector<Term> words = scalars.words(value, expr[2].type);
  keep_before_write(context.site, fault);
  for (const Term word : words) keep_before_write(context.site, word);
  context.used_guards = true;
  after.parts = with_own_memory(context, before.only(), before.parts, [&](Term memory) {
    // A missing member has the address of the zeros.
    const Term guard = graph.unless(line_guard(context), member.missing);
    memory = graph.after(memory, context.site.before_write);
    for (size_t at = first_word_of(expr); const Term word : words) {
      if (word->kind == Kind::Float && !word->bounds.whole)
        context.fractional.emplace(group_of(expr), at);
      const Term index = graph.apply(KernelOp::IntAdd, member.parts.back(),
                                     graph.integer(static_cast<Word>(at++)));
      memory = graph.write(guard, memory, index, scalars.widened(word));
    }
    return std::vector{memory};
  });
  return after;
}

// The carried words as the loop leaves them, then its fault, then how many turns were sound.
std::vector<Term> repeated_turns(Lowering& context, const Expr& repeat, std::vector<Term> initial,
                                 Term count) {
  Graph& graph = context.graph;
  const int level = context.site.depth;
  if (level >= limits::kLoopDepth) {
    throw Error(
        error(fmt::format("a `sim` has more than {} `for`s inside each other, counting those "
                          "around it, which is the limit",
                          limits::kLoopDepth)));
  }
  const size_t parts = initial.size() - 2;
  if (repeat.writes)
    initial[parts - 1] = graph.after(initial[parts - 1], context.site.before_write);
  const Term turn = graph.variable(level);
  const Term turn_number = graph.apply(KernelOp::ToFloat, turn);
  while (true) {
    const Checkpoint checkpoint(context);
    context.site.depth = level + 1;
    context.site.before_write.clear();
    LoopBuilder loop(graph, level);
    std::vector<Term> now;
    for (const Term part : initial) {
      const bool is_whole =
          part->bounds.whole && !context.fractional.contains({&repeat, now.size()});
      const Term word = loop.carry(part).now;
      now.push_back(word->kind == Kind::Float
                        ? graph.known(word, is_whole ? Known::Whole : Known::Defined)
                        : word);
    }
    const Scalars item = item_at(context, repeat[kItems], turn);
    context.bind(repeat[kItem], item);
    context.bind(repeat[kTurnNumber], context.scalars.of(Type::number(), {turn_number}));
    context.bind(repeat[kCarried],
                 context.scalars.of(repeat[kCarried].type, {now.begin(), now.end() - 2}));
    const Scalars next = context.lower(repeat[kTurn]);
    bool assumed_too_much = false;
    for (size_t at = 0; at < parts; ++at) {
      loop.set_next({static_cast<Word>(at)}, next.parts[at]);
      if (now[at]->bounds.whole && !next.parts[at]->bounds.whole) {
        assumed_too_much = true;
        context.fractional.emplace(&repeat, at);
      }
    }
    if (assumed_too_much) continue;
    loop.set_next({static_cast<Word>(parts)}, next.fault);
    if (repeat.reports_stop) loop.set_next({static_cast<Word>(parts + 1)}, turn_number);
    const Term goes_on = graph.unless(graph.apply(KernelOp::IntLess, turn, count), now[parts]);
    const Term guard = repeat.writes
                           ? line_guard(context)
                           : guard_for(graph, context.site.guards, loop.free_variables(goes_on));
    const Term ended = loop.finish(guard, goes_on);
    std::vector<Term> last;
    for (size_t at = 0; at < initial.size(); ++at) {
      Term word = graph.result(ended, static_cast<Word>(at));
      if (word->kind == Kind::Float) word = graph.known(word, static_cast<Known>(now[at]->value));
      last.push_back(graph.select(guard, word, initial[at]));
    }
    return last;
  }
}

Scalars lower_repeat(Lowering& context, const Expr& repeat) {
  Graph& graph = context.graph;
  const Scalars length = length_of(context, repeat[kItems]);
  const Scalars start = context.lower(repeat[kInitial]);
  const Term count = graph.select(length.missing, graph.integer(0), length.only());
  std::vector<Term> initial = start.parts;
  initial.insert(initial.end(), {graph.either(start.fault, length.fault), graph.number(0)});
  context.used_guards = true;
  const auto run = [&](Term memory) {
    std::vector<Term> own = initial;
    if (repeat.writes) own[start.parts.size() - 1] = memory;
    return repeated_turns(context, repeat, std::move(own), count);
  };
  const std::vector<Term> last =
      repeat.writes ? with_own_memory(context, start.parts.back(), initial, run) : run(nullptr);
  if (repeat.reports_stop) return context.scalars.of(repeat.type, {last.back()});
  Scalars result = context.scalars.of(repeat.type, {last.begin(), last.end() - 2});
  result.fault = last[start.parts.size()];
  return result;
}

}  // namespace

Scalars bind_in_order(Lowering& context, const Expr& variable, const Expr& value) {
  Scalars lowered = context.lower(value);
  lowered.margin = {};
  if (value.op == Op::WriteField || (value.op == Op::Repeat && value.writes))
    context.site.before_write.clear();
  for (const Term term : lowered.parts) keep_before_write(context.site, term);
  for (const Term term : {lowered.missing, lowered.fault}) keep_before_write(context.site, term);
  context.bind(variable, lowered);
  return lowered;
}

std::vector<Term> in_own_loop(Lowering& context,
                              const std::function<std::vector<Term>(Term inside)>& make,
                              std::span<const Term> otherwise) {
  Graph& graph = context.graph;
  context.used_guards = true;
  const Checkpoint checkpoint(context);
  const std::vector<Term> guards = context.site.guards;
  const int level = context.site.depth++;
  context.site.outer_guards = guards.size();
  LoopBuilder loop(graph, level);
  std::vector<Term> values = make(loop.carry(graph.integer(0)).now);
  for (const Term value : values) loop.set_next(loop.carry(graph.constant(value->kind, 0)), value);
  const Term once = graph.apply(KernelOp::IntLess, graph.variable(level), graph.integer(1));
  const Term guard = guard_for(graph, guards, loop.free_variables(once));
  const Term ended = loop.finish(guard, once);
  for (size_t at = 0; at < values.size(); ++at) {
    values[at] = graph.result(ended, static_cast<Word>(at + 1));
    if (!otherwise.empty()) values[at] = graph.select(guard, values[at], otherwise[at]);
  }
  return values;
}

// Members lie below the memory's address, so that the address 0 of a missing one is of zeros.
Scalars member_at(Lowering& context, const Expr& members, Term index) {
  Graph& graph = context.graph;
  const Type& type = members.type.item();
  const Word stride = std::max(word_count(Type::record({}, *type.address().parts)), 1);
  const Term before = graph.apply(KernelOp::ToInt, context.lower(members[1]).only());
  const Term first = graph.apply(KernelOp::IntSubtract, graph.integer(-stride), before);
  Scalars member = item_at(context, members[0], index);
  member.margin = {};
  member.parts.push_back(context.math.add(graph.apply(KernelOp::ToFloat, index), graph.number(1)));
  member.parts.push_back(
      graph.apply(KernelOp::IntSubtract, first,
                  graph.apply(KernelOp::IntMultiply, index, graph.integer(stride))));
  return member;
}

Scalars lower_statement(Lowering& context, const Expr& expr) {
  switch (static_cast<StatementOp>(expr.op)) {
    case StatementOp::Sequence:
      for (size_t at = 0; at + 1 < expr.operands.size(); at += 2)
        bind_in_order(context, expr[at], expr[at + 1]);
      return context.lower(*expr.operands.back());
    case StatementOp::Repeat:
      return lower_repeat(context, expr);
    case StatementOp::ReadField:
      return lower_read(context, expr);
    case StatementOp::WriteField:
      return lower_write(context, expr);
  }
  unexpected(expr.op);
}

}  // namespace tare::plan
