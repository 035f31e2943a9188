// Checks `equilibrium`, and guards it against a game with gaps or too many options.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

// A column with a cell for each pair of options.
struct Game {
  Clause pairs;
  ExprPtr payoff;
  std::array<ExprPtr, 2> players;

  int options() const { return players[0]->type.table; }
};

ExprPtr position_of(const ExprPtr& row) { return build::arithmetic(Op::Position, {row}); }

bool is_whole_column(Context& context, const Expr& list) {
  return list.op == Op::Each && build::is_true(list[2]) && list[3].op == Op::Column &&
         list[3].operands[0] == list.operands[0] &&
         looked_through(context, {list.operands[1], list.span})->op == Op::Rows;
}

std::optional<Game> game_of(const Call& call) {
  Context& context = call.context;
  const Operand& input = call.inputs[0];
  const ExprPtr list = looked_through(context, input);
  if (list->type.is_error()) return std::nullopt;
  if (!is_whole_column(context, *list)) {
    context.fail(error("`equilibrium` needs a whole column of a table")
                     .at(input.span)
                     .suggest("write it like `equilibrium(matchups.win_rate, row)`"));
    return std::nullopt;
  }
  Game game{build::clause_of(*list), list->operands[3]};
  const Table& table = context.model.tables[game.payoff->table];
  if (table.keys.size() == 2) {
    for (size_t at = 0; at < 2; ++at) {
      game.players[at] = read_column(context, game.pairs.variable, table.keys[at], call.span);
      if (game.players[at]->type.is_error()) return std::nullopt;
    }
    const Type& player = game.players[0]->type;
    if (player.is(TypeKind::Row) && same_values(player, game.players[1]->type)) return game;
  }
  context.fail(error("`equilibrium` needs a table whose two keys are rows of one other table")
                   .at(input.span, fmt::format("a column of `{}`", table.name))
                   .suggest("make it like `table matchups for a in units for b in units`, or "
                            "declare both keys as `row of units`"));
  return std::nullopt;
}

ExprPtr payoffs_of(const Game& game, Span span) {
  const ExprPtr value =
      build::fallback(game.payoff, build::constant(0.0, game.payoff->type.never_missing()));
  const ExprPtr entry = build::record(
      {"a", "b", "value"}, {position_of(game.players[0]), position_of(game.players[1]), value});
  return build::each(build::narrowed({game.pairs}, build::present(game.payoff)), entry, span);
}

ExprPtr require_every_pair(const Call& call, const Game& game, ExprPtr weights) {
  Context& context = call.context;
  const ExprPtr options = build::rows(context.model, game.options(), call.span);
  const std::vector<Clause> both = {build::over(options, "a"), build::over(options, "b")};
  const Operands keys = {{both[0].variable, call.span}, {both[1].variable, call.span}};
  const ExprPtr row = find_row(context, game.payoff->table, keys, call.span, true);
  const ExprPtr first = shown(context, keys[0]);
  if (row->type.is_error() || first->type.is_error()) return failure();
  const ExprPtr cell = build::column(context.model, row, static_cast<int>(game.payoff->index));
  const std::vector<Clause> gaps = build::narrowed(
      both, build::both(
                build::test(Op::NotEqual, {position_of(keys[0].value), position_of(keys[1].value)}),
                build::negation(build::present(cell))));
  const ExprPtr message = build::concatenate(
      {build::text(fmt::format("`equilibrium` needs every pair, but `{}` has no value for `",
                               call.inputs[0].quoted())),
       first, build::text("` against `"), shown(context, keys[1]), build::text("`")});
  const ExprPtr gap_count = build::count(build::each(gaps, build::number(1), call.span));
  return build::require(
      std::move(weights), build::test(Op::Equal, {gap_count, build::number(0)}),
      build::item(build::first(build::each(gaps, message, call.span), 1), build::number(1)),
      call.span);
}

}  // namespace

ExprPtr equilibrium(Call& call) {
  if (!call.takes_list_of(0, TypeKind::Number)) return failure();
  const std::optional<Game> game = game_of(call);
  if (!game) return failure();
  const Operand& row = call.inputs[1];
  if (!row.is(TypeKind::Row) || row.type().table != game->options()) {
    return wrong_type(call.context, row, call.user(), game->players[0]->type.description()).value;
  }
  const ExprPtr count = build::count(build::rows(call.context.model, game->options(), call.span));
  const ExprPtr solved = call.node(Op::Equilibrium, Type::list(Type::number({}, Flavor::Percent)),
                                   {payoffs_of(*game, call.span), count});
  ExprPtr complete = require_every_pair(call, *game, solved);
  if (complete->type.is_error()) return complete;
  const ExprPtr weights = build::require(
      complete, build::test(Op::LessEqual, {count, build::number(limits::kEquilibriumOptions)}),
      build::text(fmt::format("`equilibrium` takes at most {} options",
                              with_commas(limits::kEquilibriumOptions))),
      call.span);
  return located(build::item(weights, position_of(row.value)), call.span, call.name);
}

}  // namespace tare::check
