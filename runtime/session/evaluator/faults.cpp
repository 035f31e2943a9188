// Follows a fault down through formulas, cells and comprehensions.
#include "runtime/session/evaluator/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/model/rewrite.h"
#include "compiler/terms/layout.h"
#include "runtime/engine/routines/group_memory.h"
#include "runtime/engine/routines/outcomes.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/evaluator/fault_wording.h"
#include "runtime/session/evaluator/row_names.h"
#include "support/text/wording.h"

namespace tare {
namespace {

constexpr size_t kCellsListed = 12;
constexpr double kTrialsSearched = 200'000;
const char* const kTracingStage = "tracing a fault";

struct CellAddress {
  ColumnId column;
  Word row = 0;

  auto operator<=>(const CellAddress&) const = default;
};

class FaultTracer {
 public:
  FaultTracer(Evaluator& evaluator, Bindings bindings)
      : evaluator_(evaluator), model_(evaluator.model()), bindings_(std::move(bindings)) {}

  Diagnostic trace(ExprPtr formula) {
    while (!cycle_start_) {
      ExprPtr next = cause_of(formula);
      if (!next)
        return placed(formula->is_sim() ? word_unfinished(*formula, status_)
                                        : word_fault(evaluator_, formula, bindings_),
                      *formula);
      if (formula->span) last_span_ = formula->span;
      formula = std::move(next);
    }
    return cycle_error();
  }

 private:
  std::vector<Word> words_of(const ExprPtr& formula) {
    return evaluator_.ask(formula, kTracingStage, bindings_).words;
  }

  // Made once for each part, so that a chain of cells asks the same questions and plans nothing
  // new.
  template <class Make>
  const ExprPtr& question(std::map<ExprPtr, ExprPtr>& made, const ExprPtr& part, const Make& make) {
    ExprPtr& formula = made[part];
    if (!formula) formula = make();
    return formula;
  }

  bool is_fault(const ExprPtr& part) {
    if (part->op == Op::Constant || part->op == Op::Variable) return false;
    return evaluator_
        .ask(question(tests_, part, [&] { return fault_test(part); }), kTracingStage, bindings_)
        .fault;
  }

  // The part of `formula` that is a fault already, or null if it is its own cause.
  ExprPtr cause_of(const ExprPtr& formula) {
    const std::vector<ExprPtr>& operands = formula->operands;
    switch (formula->op) {
      case Op::Let:
        enter(fmt::format("`{}`", model_.lets[formula->index].name));
        return model_.lets[formula->index].formula;
      case Op::Named:
        if (!call_ && formula->span != operands[0]->span) call_ = formula;
        return operands[0];
      case Op::If:
        if (is_fault(operands[0])) return operands[0];
        return operands[words_of(operands[0]).front() != 0 ? 1 : 2];
      case Op::Each:
      case Op::EachOf:
        return is_fault(operands[1]) ? operands[1] : enter_first_faulty_item(formula);
      case Op::Simulate:
      case Op::Trace:
      case Op::Outcomes:
        return enter_last_step(*formula);
      case Op::Sequence:
        return enter_sequence(*formula);
      case Op::Repeat:
        return enter_first_faulty_turn(*formula);
      case Op::Require:
        if (is_fault(operands[0])) return operands[0];
        return is_fault(operands[1]) ? operands[1] : nullptr;
      default:
        break;
    }
    const auto faulty =
        std::ranges::find_if(operands, [&](const ExprPtr& operand) { return is_fault(operand); });
    if (faulty != operands.end()) return *faulty;
    if (formula->op == Op::Column)
      return enter_cell(
          {{formula->table, static_cast<int>(formula->index)}, words_of(operands[0]).front()});
    return formula->op == Op::Rows || formula->op == Op::Find ? enter_rows(formula->table)
                                                              : nullptr;
  }

  void enter(std::string subject) {
    subject_ = std::move(subject);
    cell_.reset();
    call_ = nullptr;
    bindings_.clear();
    stopped_at_.clear();
  }

  ExprPtr enter_rows(int table) {
    const Table& declared = model_.tables[table];
    if (declared.origin != Origin::Generated) return nullptr;
    for (const Clause& clause : declared.clauses) {
      if (!clause.source->is_closed() || !is_fault(clause.source)) continue;
      enter(fmt::format("the rows of `{}`", declared.name));
      return clause.source;
    }
    // A grid that is too large is its own cause, and must not be gone through.
    if (declared.is_grid() && has_too_many_rows(evaluator_, table)) return nullptr;
    ExprPtr rows = build::each(declared.clauses, build::boolean(true));
    if (!is_fault(rows)) return nullptr;
    enter(fmt::format("the rows of `{}`", declared.name));
    return rows;
  }

  ExprPtr enter_cell(CellAddress cell) {
    const Table& table = model_.tables[cell.column.table];
    const Column& column = model_[cell.column];
    if (column.clause >= 0) return enter_rows(cell.column.table);
    if (column.cycle >= 0) {
      const auto [first_visit, is_new] = visited_.emplace(cell, path_.size());
      if (!is_new) cycle_start_ = first_visit->second;
      if (is_new) path_.push_back(cell);
    }
    enter("");
    cell_ = cell;
    if (column.is_input())
      return column
          .unit_cells[cell.row - evaluator_.inputs().table(cell.column.table).source_rows()];
    bindings_ = {{table.self, {cell.row}}};
    return column.formula;
  }

  ExprPtr enter_first_faulty_item(const ExprPtr& each) {
    const ExprPtr& filter = each->operands[2];
    const ExprPtr& item = each->operands[3];
    std::vector<ExprPtr> variables{each->operands[0]};
    if (const ExprPtr position = build::clause_of(*each).position) variables.push_back(position);
    const ExprPtr& search = question(searches_, each, [&] {
      const ExprPtr faulty = build::either(
          build::faulted(filter), build::both(build::fallback(filter, build::boolean(false)),
                                              build::faulted(fault_test(item))));
      Clause clause = build::clause_of(*each);
      clause.filter = faulty;
      return build::first(
          build::each({&clause, 1},
                      build::record(std::vector<std::string>(variables.size()), variables)),
          1);
    });
    const std::vector<Word> list = words_of(search);
    if (list[1] == 0) return nullptr;
    bind(variables, address_in(list[0]));
    return is_fault(filter) ? filter : item;
  }

  void bind(const std::vector<ExprPtr>& variables, const Word* words) {
    for (Binding& binding : bindings_of(variables, words)) bindings_.push_back(std::move(binding));
  }

  // What an answer points to would not outlast the next question.
  void bind_hidden(const ExprPtr& variable, std::vector<Word> words) {
    keep_pointed_to(words.data(), variable->type, kept_);
    bindings_.push_back({variable, std::move(words)});
    hidden_.push_back(variable);
  }

  // A value that is a fault matters only to what reads it, so it is written out there.
  ExprPtr enter_sequence(const Expr& sequence) {
    Rewriter written_out;
    for (size_t at = 0; at + 1 < sequence.operands.size(); at += 2) {
      ExprPtr value = written_out(sequence.operands[at + 1]);
      if (!is_fault(value)) {
        bind_hidden(sequence.operands[at], words_of(value));
      } else if (value->writes) {
        return value;
      } else {
        written_out.replace(sequence.operands[at], value);
      }
    }
    return written_out(sequence.operands.back());
  }

  ExprPtr enter_first_faulty_turn(const Expr& repeat) {
    const std::vector<ExprPtr>& parts = repeat.operands;
    if (is_fault(parts[kInitial])) return parts[kInitial];
    if (is_fault(parts[kItems])) return parts[kItems];
    Expr stopping = repeat;
    stopping.reports_stop = true;
    stopping.type = Type::number();
    const std::vector<Word> sound = words_of(make(std::move(stopping)));
    const double turns = number_in(sound[0]);
    const ExprPtr earlier = build::first(parts[kItems], static_cast<int64_t>(turns));
    bind_hidden(parts[kCarried],
                words_of(turns == 0 ? parts[kInitial] : with_operand(repeat, kItems, earlier)));
    bind_hidden(parts[kTurnNumber], sound);
    bind_hidden(parts[kItem],
                words_of(build::convert(build::item(parts[kItems], build::number(turns + 1)),
                                        parts[kItem]->type)));
    if (parts[kItem]->span) hidden_.pop_back();
    return parts[kTurn];
  }

  // Goes to the state at which the run stopped. Null if no formula is to blame.
  ExprPtr enter_last_step(const Expr& sim) {
    const std::vector<ExprPtr>& parts = sim.operands;
    const bool is_exact = sim.op == Op::Outcomes;
    if (sim.has_groups()) {
      const MemoryShape shape{static_cast<size_t>(number_in(words_of(parts[kWords])[0])),
                              static_cast<size_t>(sim.value.as<double>())};
      bind_hidden(parts[kMemory], {word_of(shape.lay_out(kept_.allocate(shape.size())))});
    }
    hidden_.push_back(parts[kTrial]);
    if (is_fault_in_some_trial(sim, parts[kStart])) return parts[kStart];
    Expr stopping = sim;
    stopping.op = is_exact ? Op::Outcomes : Op::Simulate;
    stopping.reports_stop = true;
    stopping.type = Type::record({}, std::vector<Type>{parts[kState]->type, Type::number()});
    if (is_exact) stopping.type = Type::record({}, {stopping.type, Type::number()});
    std::vector<Word> words = words_of(make(stopping));
    // The step that failed has changed the memory already.
    if (!is_exact && sim.has_groups())
      words = words_of(stopped_after(stopping, build::number(number_in(words.back()))));
    status_ = is_exact ? static_cast<OutcomesStatus>(number_in(words.back()))
                       : OutcomesStatus::TooManySteps;
    if (status_ != OutcomesStatus::Fault && status_ != OutcomesStatus::TooManySteps) return nullptr;
    // A start so rare that no trial had it.
    if (number_in(words[word_count(parts[kState]->type)]) < 0) return nullptr;
    for (Binding& binding : bindings_of({parts[kState], parts[kSteps]}, words.data()))
      bind_hidden(binding.variable, std::move(binding.words));
    stopped_at_ =
        fmt::format("after {} of `{}` the state is {}",
                    counted(static_cast<int64_t>(number_in(bindings_.back().words[0])), "step"),
                    sim.name, shown_value(evaluator_, parts[kShown], bindings_));
    if (is_exact && status_ != OutcomesStatus::Fault) return nullptr;
    if (is_fault_in_some_trial(sim, parts[kUntil])) return parts[kUntil];
    const ExprPtr last_step =
        build::choose(parts[kUntil], build::faulted(parts[kResult]), build::faulted(parts[kNext]));
    if (!is_exact && words_of(parts[kUntil])[0] == 0 &&
        number_in(bindings_.back().words[0]) >= static_cast<double>(sim.index))
      return nullptr;
    if (!is_fault_in_some_trial(
            sim, build::require(build::number(0), build::negation(last_step), build::text(""), {})))
      return nullptr;
    return parts[words_of(parts[kUntil])[0] != 0 ? kResult : kNext];
  }

  // `outcomes` takes every path, so to show its fault some trial must be found that takes that one.
  bool is_fault_in_some_trial(const Expr& sim, const ExprPtr& part) {
    if (sim.op != Op::Outcomes) return is_fault(part);
    const Type numbers = Type::list(Type::number());
    const Clause trials{
        sim.operands[kTrial],
        make(Op::Range, numbers, {}, {build::number(1), build::number(kTrialsSearched)}),
        build::faulted(part)};
    const std::vector<Word> list =
        words_of(build::first(build::each({&trials, 1}, trials.variable), 1));
    if (list[1] != 0) bind({trials.variable}, address_in(list[0]));
    return list[1] != 0;
  }

  Diagnostic placed(Diagnostic fault, const Expr& cause) {
    if (fault.labels.empty()) fault.at(cause.span ? cause.span : last_span_);
    if (call_ && !fault.labels.empty() && !contains(call_->span, fault.labels.front().span))
      fault.at(call_->span, "reached from here");
    if (cell_) {
      subject_ = fmt::format("`{}` of {}", model_[cell_->column].name,
                             describe_row(evaluator_, cell_->column.table, cell_->row));
      // A `unit` may stand on the very line that is quoted.
      const std::string place = place_of_row(evaluator_, cell_->column.table, cell_->row);
      if (fault.labels.empty() || fault.labels.front().span.place() != place) fault.in_data(place);
    }
    if (!subject_.empty())
      fault.message = fmt::format("cannot work out {}: {}", subject_, fault.message);
    for (const Binding& binding : bindings_) {
      const ExprPtr& variable = binding.variable;
      if (cell_ && variable == model_.tables[cell_->column.table].self) continue;
      const bool is_row = variable->type.is(TypeKind::Row) && !variable->type.optional;
      if (std::ranges::find(hidden_, variable) != hidden_.end()) continue;
      // A check with no `for` runs over a stand-in item that nobody wrote.
      if (!variable->span && !is_row) continue;
      const std::string value =
          is_row ? describe_row(evaluator_, variable->type.table, binding.words.front())
                 : shown_value(evaluator_, variable, bindings_);
      fault.note(variable->span ? fmt::format("here `{}` is {}", variable->name, value)
                                : "this is for " + value);
      if (is_row && fault.data_place.empty())
        fault.in_data(place_of_row(evaluator_, variable->type.table, binding.words.front()));
    }
    if (!stopped_at_.empty()) fault.note(stopped_at_);
    return fault;
  }

  static bool contains(Span outer, Span inner) {
    return outer.source == inner.source && outer.begin <= inner.begin && inner.end <= outer.end;
  }

  std::string name_of(const CellAddress& cell) {
    return fmt::format("{}.{}.{}", model_.tables[cell.column.table].name,
                       key_of_row(evaluator_, cell.column.table, cell.row),
                       model_[cell.column].name);
  }

  Diagnostic cycle_error() {
    const std::span<const CellAddress> cells = std::span(path_).subspan(*cycle_start_);
    std::string chain;
    for (const CellAddress& cell : cells.first(std::min(cells.size(), kCellsListed)))
      chain += fmt::format("`{}` reads ", name_of(cell));
    if (cells.size() > kCellsListed)
      chain += fmt::format("{} more cells, and the last reads ", cells.size() - kCellsListed);
    const CellAddress& first = cells.front();
    return error(fmt::format("the cell `{}` depends on itself", name_of(first)))
        .in_data(place_of_row(evaluator_, first.column.table, first.row))
        .at(model_[first.column].span)
        .note(fmt::format("{}`{}`", chain, name_of(first)))
        .suggest("one of these cells must get its value without reading the others");
  }

  Evaluator& evaluator_;
  const Model& model_;
  Bindings bindings_;
  std::map<ExprPtr, ExprPtr> tests_;
  std::map<ExprPtr, ExprPtr> searches_;

  // Where the trace has got to: a cell, or else what `subject_` names.
  std::optional<CellAddress> cell_;
  std::string subject_;
  ExprPtr call_;
  Span last_span_;
  // Inside a sim: its state in words, and the variables that this covers.
  std::string stopped_at_;
  std::vector<ExprPtr> hidden_;
  Arena kept_;
  OutcomesStatus status_ = OutcomesStatus::Fault;

  std::vector<CellAddress> path_;
  std::map<CellAddress, size_t> visited_;
  std::optional<size_t> cycle_start_;
};

}  // namespace

Diagnostic explain_fault(Evaluator& evaluator, const ExprPtr& formula, const Bindings& bindings) {
  return FaultTracer(evaluator, bindings).trace(formula);
}

ExprPtr fault_test(const ExprPtr& formula) {
  return formula->type.is(TypeKind::List) ? build::count(formula) : formula;
}

}  // namespace tare
