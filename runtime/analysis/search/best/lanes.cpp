// Puts each `let` and computed column that follows a dial in the place where it is read.
#include "runtime/analysis/search/best/lanes.h"

#include <map>
#include <unordered_set>

#include "compiler/model/build.h"
#include "compiler/model/rewrite.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare::search {
namespace {

constexpr size_t kMostInlinedParts = 50'000;
constexpr Word kMostRowsInLanes = 4096;

struct NotInLanes {};

// Where a `where` leaves some out, a generated row is not its position.
bool keeps_all(const Clause& clause) { return build::is_true(*clause.filter); }

class Lifter {
 public:
  Lifter(Inquiry& inquiry, const Panel& panel, Shapes& shapes)
      : model_(inquiry.model()), panel_(panel), shapes_(shapes) {
    for (size_t at = 0; at < panel.settings.size(); ++at) {
      const Knob& knob = panel.settings[at].dial.knob;
      const auto place = static_cast<double>(at + 1);
      if (knob.param >= 0) {
        param_places_[knob.param] = place;
        continue;
      }
      const int table = knob.cell.column.table;
      const Word row = inquiry.row_with_key(table, knob.cell.key);
      if (row >= kMostRowsInLanes || !std::ranges::all_of(model_.tables[table].clauses, keeps_all))
        throw NotInLanes();
      List& places = cell_places_[knob.cell.column];
      places.resize(std::max(places.size(), static_cast<size_t>(row) + 1), 0.0);
      places[static_cast<size_t>(row)] = place;
    }
  }

  ExprPtr lifted(const ExprPtr& formula) {
    if (shapes_.is_fixed(formula)) return formula;
    if (const auto known = lifted_.find(formula); known != lifted_.end()) return known->second;
    return lifted_[formula] = lift(formula);
  }

  const ExprPtr values = build::variable("dials", Type::list(Type::number()));

 private:
  ExprPtr lift(const ExprPtr& formula) {
    const Expr& expr = *formula;
    if (expr.is_sim() || expr.simulates ||
        (expr.table >= 0 && !shapes_.is_fixed(build::rows(model_, expr.table))))
      throw NotInLanes();
    if (expr.op == Op::Param) {
      const auto place = param_places_.find(static_cast<int>(expr.index));
      if (place == param_places_.end()) throw NotInLanes();
      return dial_at(build::number(place->second), expr.type);
    }
    if (expr.op == Op::Let) return lifted(model_.lets[expr.index].formula);
    Expr copy = expr;
    for (ExprPtr& operand : copy.operands) operand = lifted(operand);
    const ExprPtr made = make(std::move(copy));
    return expr.op == Op::Column || expr.op == Op::SourceCell ? lifted_cell(made) : ExprPtr(made);
  }

  ExprPtr lifted_cell(const ExprPtr& cell) {
    const ColumnId id{cell->table, static_cast<int>(cell->index)};
    const Column& column = model_[id];
    const ExprPtr& row = cell->operands.front();
    const ExprPtr& self = model_.tables[id.table].self;
    if (shapes_.is_fixed(with_operand(*cell, 0, self))) return cell;
    if (row->type.optional || column.cycle >= 0) throw NotInLanes();
    if (column.is_param() && !shapes_.is_fixed(column.formula)) throw NotInLanes();
    if (cell->op == Op::Column && column.formula && !column.is_param())
      return for_row(lifted(column.formula), self, row);
    for (const ExprPtr& unit_cell : column.unit_cells) {
      if (!panel_.replaced().contains(unit_cell.get()) && !shapes_.is_fixed(unit_cell))
        throw NotInLanes();
    }
    const auto places = cell_places_.find(id);
    if (places == cell_places_.end()) throw NotInLanes();
    const ExprPtr place = build::fallback(
        build::lenient(build::item(build::constant(places->second, Type::list(Type::number())),
                                   build::arithmetic(Op::Position, {row}))),
        build::number(0));
    return build::choose(build::test(Op::Less, {build::number(0), place}),
                         dial_at(place, cell->type), cell);
  }

  ExprPtr for_row(const ExprPtr& formula, const ExprPtr& self, const ExprPtr& row) {
    std::unordered_set<const Expr*> parts;
    walk(*formula, parts, [&](const Expr& part) {
      if (part.binds_variable() && part.operands.front() == self) throw NotInLanes();
    });
    inlined_parts_ += parts.size();
    if (inlined_parts_ > kMostInlinedParts) throw NotInLanes();
    Rewriter rewriter;
    rewriter.replace(self, row);
    return rewriter(formula);
  }

  ExprPtr dial_at(const ExprPtr& place, const Type& type) const {
    ExprPtr value = build::item(values, place);
    if (type.is(TypeKind::Bool)) {
      value = build::test(Op::Less, {build::number(0), value});
    } else if (!type.size.is_one()) {
      value = build::arithmetic(
          Op::Divide, {build::arithmetic(Op::Multiply, {value, build::number(type.size.numerator)}),
                       build::number(type.size.denominator)});
    }
    return build::convert(value, type);
  }

  const Model& model_;
  const Panel& panel_;
  Shapes& shapes_;
  // From 1 in the list of values. A column has one for each row, which is 0 where it has no dial.
  std::map<int, double> param_places_;
  std::map<ColumnId, List> cell_places_;
  std::map<ExprPtr, ExprPtr> lifted_;
  size_t inlined_parts_ = 0;
};

}  // namespace

std::optional<plan::Query> over_lanes(Inquiry& inquiry, const Panel& panel, Shapes& shapes,
                                      const std::vector<ExprPtr>& formulas) {
  try {
    Lifter lifter(inquiry, panel, shapes);
    plan::Query query{.name = "combinations", .variables = {lifter.values}};
    for (const ExprPtr& formula : formulas) query.formulas.push_back(lifter.lifted(formula));
    return query;
  } catch (const NotInLanes&) {
    return {};
  }
}

}  // namespace tare::search
