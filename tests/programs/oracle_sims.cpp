// What a sim means: its statements change its state in place, for every way that its draws can
// fall.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>
#include <span>

#include "oracle.h"
#include "oracle_functions.h"
#include "oracle_numbers.h"

namespace tare::test::oracle {
namespace {

using syntax::StatementKind;

constexpr int kMostReplays = 1500;

// A step is played again and again, until its draws have fallen in every way.
class Forks {
 public:
  size_t choose(const std::vector<double>& weights) {
    std::vector<size_t> open;
    for (size_t at = 0; at < weights.size(); ++at) {
      if (weights[at] < 0) throw Fault{};
      if (weights[at] > 0) open.push_back(at);
    }
    if (open.empty()) throw Fault{};
    if (depth_ == taken_.size()) taken_.emplace_back(0, open.size());
    const size_t way = open[taken_[depth_++].first];
    chance_ *= weights[way] / std::accumulate(weights.begin(), weights.end(), 0.0);
    return way;
  }

  double chance() const { return chance_; }

  bool move_on() {
    while (!taken_.empty() && ++taken_.back().first == taken_.back().second) taken_.pop_back();
    depth_ = 0;
    chance_ = 1;
    return !taken_.empty();
  }

 private:
  std::vector<std::pair<size_t, size_t>> taken_;  // which way, of how many
  size_t depth_ = 0;
  double chance_ = 1;
};

bool replaces_a_name(std::span<const syntax::Statement> lines) {
  return std::ranges::any_of(lines, [](const syntax::Statement& line) {
    if (line.kind == StatementKind::Change)
      return !line.operation && line.target.kind == syntax::ExprKind::Name;
    return replaces_a_name(line.body) || replaces_a_name(line.otherwise);
  });
}

// The mean of `trials` runs, to within what Bernstein's inequality gives less than 1 chance in
// 10^10 of passing. With no trials it is exact but for rounding.
Number mean_within(const std::map<double, double>& chances, double trials) {
  constexpr double kLogOfOdds = 24;
  const double least = chances.begin()->first;
  const double greatest = chances.rbegin()->first;
  double mean = 0;
  double variance = 0;
  for (const auto& [value, chance] : chances) mean += value * chance;
  for (const auto& [value, chance] : chances) variance += (value - mean) * (value - mean) * chance;
  double slack = 1e-11 * std::max(-least, greatest);
  if (trials > 0)
    slack +=
        std::sqrt(2 * variance * kLogOfOdds / trials) + ((greatest - least) * kLogOfOdds / trials);
  const double rounding = 1e-11 * std::max(-least, greatest);
  return {std::max(mean - slack, least - rounding), std::min(mean + slack, greatest + rounding)};
}

}  // namespace

// Its groups are tables for as long as it lasts.
struct Oracle::Run {
  Run(Oracle& of, const syntax::Sim& played) : oracle(of), sim(played) { oracle.run_ = this; }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    for (const syntax::State& state : sim.start) {
      if (state.is_group()) oracle.tables_.erase(state.binding.name.text);
    }
    oracle.run_ = nullptr;
  }

  const Scope* scope() const { return &names.back(); }
  Datum& bind(std::string_view name, const Datum& value) {
    names.push_back({name, {Verdict::Sound, value}, names.empty() ? nullptr : scope()});
    return names.back().value.datum;
  }
  State saved() const {
    State state;
    for (const Datum* place : places) state.push_back(exactly(place->number));
    return state;
  }
  void restore(const State& state) {
    for (size_t at = 0; at < state.size(); ++at) *places[at] = of_number(state[at]);
  }

  Oracle& oracle;
  const syntax::Sim& sim;
  std::deque<Scope> names;
  std::vector<Datum*> places;
  Forks forks;
  int replays = 0;
  const syntax::Statement* line = nullptr;  // of the step's own
};

std::optional<Datum> Oracle::simulated(const Expr& expr, const Scope* scope) {
  const bool is_mean = expr.kind == syntax::ExprKind::Call && expr.text == "mean";
  const Expr& field = is_mean ? expr.operands[0] : expr;
  if (field.kind != syntax::ExprKind::Field || field.operands[0].kind != syntax::ExprKind::Call)
    return {};
  const Expr* runs = field.operands.data();
  double most_steps = std::numeric_limits<double>::infinity();
  double trials = 0;
  if (runs->text == "after") {
    most_steps = exactly(evaluate(runs->operands[1], scope).number);
    runs = runs->operands.data();
  }
  if (runs->text == "trials") trials = runs->operands[1].number;
  if (runs->text == "trials" || runs->text == "outcomes") runs = runs->operands.data();
  if (!sims_.contains(runs->text)) return {};
  try {
    std::string asked = fmt::format("{} {} {}", runs->text, field.text, most_steps);
    for (const Expr& input : runs->operands) asked += " " + key_text(evaluate(input, scope));
    if (!endings_.contains(asked)) endings_[asked] = endings(*runs, field.text, most_steps, scope);
    return of_number(mean_within(endings_[asked], trials));
  } catch (const Fault&) {
    // No trial need meet it.
    if (trials > 0) throw Unsure{};
    throw Fault{};
  }
}

Oracle::Chances Oracle::endings(const Expr& called, const std::string& result, double most_steps,
                                const Scope* scope) {
  Run run(*this, *sims_.at(called.text));
  start(run, called, scope);
  Datum& steps = run.bind("steps", {});
  const auto ending = std::ranges::find(run.sim.end, result,
                                        [](const syntax::Binding& it) { return it.name.text; });
  Chances ended;
  std::map<State, double> live{{run.saved(), 1}};
  for (size_t taken = 0; !live.empty(); ++taken) {
    steps = of_count(taken);
    for (const auto& [state, chance] : std::exchange(live, {})) {
      run.restore(state);
      if (evaluate(run.sim.until, run.scope()).truth || steps.number.low >= most_steps) {
        ended[exactly(evaluate(ending->value.value(), run.scope()).number)] += chance;
      } else {
        take_step(run, state, chance, live);
      }
    }
  }
  return ended;
}

void Oracle::start(Run& run, const Expr& called, const Scope* scope) {
  for (size_t at = 0; at < called.operands.size(); ++at)
    run.bind(run.sim.parameters[at].name.text, evaluate(called.operands[at], scope));
  for (const syntax::State& state : run.sim.start) {
    const std::string& name = state.binding.name.text;
    if (!state.is_group()) {
      run.places.push_back(&run.bind(name, evaluate(state.binding.value.value(), run.scope())));
      continue;
    }
    Table& group = tables_[name];
    Data members;
    const auto add_members = [&](const auto& again, size_t at, const Scope* inner) -> void {
      if (at < state.clauses.size()) {
        const syntax::Clause& clause = state.clauses[at];
        const Datum source = evaluate(clause.source, inner);
        for (const Datum& item : *source.items) {
          const Scope with_item{clause.variable.text, {Verdict::Sound, item}, inner};
          if (!clause.filter || evaluate(*clause.filter, &with_item).truth)
            again(again, at + 1, &with_item);
        }
        return;
      }
      std::vector<std::string> key;
      for (const syntax::Clause& clause : state.clauses) {
        const Datum part = named(clause.variable.text, inner);
        key.push_back(key_text(part));
        group.cells[clause.variable.text].emplace_back(Answer{Verdict::Sound, part});
      }
      for (const syntax::Binding& field : state.fields)
        group.cells[field.name.text].emplace_back(
            Answer{Verdict::Sound, evaluate(field.value.value(), inner)});
      group.row_by_key.emplace(key, members.size());
      members.push_back(of_row(group, members.size()));
    };
    add_members(add_members, 0, run.scope());
    group.rows = Answer{Verdict::Sound, of_list(members)};
    for (const syntax::Binding& field : state.fields) {
      for (std::optional<Answer>& place : group.cells[field.name.text])
        run.places.push_back(&place->datum);
    }
  }
}

void Oracle::take_step(Run& run, const State& from, double chance,
                       std::map<State, double>& reached) {
  do {
    if (++run.replays > kMostReplays) throw Unsure{};
    run.restore(from);
    try {
      perform(run.sim.step, run.scope());
    } catch (const Fault&) {
      // A fault stops only what needs its value, and a later line may replace that unread.
      const std::span<const syntax::Statement> rest(run.line,
                                                    run.sim.step.data() + run.sim.step.size());
      if (replaces_a_name(rest.subspan(run.line->kind == StatementKind::Change ? 1 : 0)))
        throw Unsure{};
      throw;
    }
    reached[run.saved()] += chance * run.forks.chance();
  } while (run.forks.move_on());
}

void Oracle::perform(const std::vector<syntax::Statement>& block, const Scope* scope) {
  std::deque<Scope> lets;
  for (const syntax::Statement& line : block) {
    if (&block == &run_->sim.step) run_->line = &line;
    if (line.kind == StatementKind::Let) {
      const Answer value = attempt([&] { return evaluate(line.binding.value.value(), scope); });
      scope = &lets.emplace_back(Scope{line.binding.name.text, value, scope});
    } else if (line.kind == StatementKind::If) {
      perform(evaluate(line.value, scope).truth ? line.body : line.otherwise, scope);
    } else if (line.kind == StatementKind::For) {
      perform_loop(line, 0, scope);
    } else {
      Datum* place = nullptr;
      if (line.target.kind == syntax::ExprKind::Field) {
        const Datum member = evaluate(line.target.operands[0], scope);
        place = &member.table->cells.at(line.target.text)[member.row]->datum;
      } else {
        place = &std::ranges::find(run_->names, line.target.text, &Scope::name)->value.datum;
      }
      const Datum value = evaluate(line.value, scope);
      *place = line.operation ? operate({.kind = *line.operation}, {*place, value}) : value;
    }
  }
}

void Oracle::perform_loop(const syntax::Statement& loop, size_t clause, const Scope* scope) {
  if (clause == loop.clauses.size()) return perform(loop.body, scope);
  const syntax::Clause& own = loop.clauses[clause];
  const Datum source = evaluate(own.source, scope);
  for (const Datum& item : *source.items) {
    const Scope inner{own.variable.text, {Verdict::Sound, item}, scope};
    if (!own.filter || evaluate(*own.filter, &inner).truth) perform_loop(loop, clause + 1, &inner);
  }
}

Datum Oracle::draw(const Expr& call, const Scope* scope) {
  const Expr& input = call.operands[0];
  if (call.text == "chance") {
    const double p = std::clamp(exactly(evaluate(input, scope).number), 0.0, 1.0);
    return of_bool(run_->forks.choose({p, 1 - p}) == 0);
  }
  if (call.text == "roll") {
    const std::vector<double> faces(static_cast<size_t>(input.sides), 1);
    size_t total = 0;
    for (int die = 0; die < input.number; ++die) total += run_->forks.choose(faces) + 1;
    return of_count(total);
  }
  const syntax::Clause& clause = input.clauses[0];
  const Datum source = evaluate(clause.source, scope);
  std::vector<double> weights;
  for (const Datum& item : *source.items) {
    const Scope inner{clause.variable.text, {Verdict::Sound, item}, scope};
    const bool is_in = !clause.filter || evaluate(*clause.filter, &inner).truth;
    weights.push_back(is_in ? exactly(evaluate(input.operands[0], &inner).number) : 0);
  }
  return (*source.items)[run_->forks.choose(weights)];
}

}  // namespace tare::test::oracle
