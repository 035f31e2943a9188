// Finds what depends on what: cycles, and the params that decide which rows are loaded.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "compiler/check/program.h"
#include "compiler/check/types.h"
#include "support/diagnostics/limits.h"

namespace tare::check {
namespace {

struct Node {
  Part part;
  std::vector<int> needs;
  std::vector<int> params;

  // Tarjan's numbers; `component` is that of the component's first node.
  int order = -1;
  int low = 0;
  int component = -1;
  int depth = 0;
};

class Graph {
 public:
  explicit Graph(Program& program) : program_(program), model_(program.model) {
    for (int let = 0; let < std::ssize(model_.lets); ++let) {
      nodes_.push_back({{Part::Kind::Let, let}});
    }
    for (int table = 0; table < std::ssize(model_.tables); ++table) {
      rows_.push_back(static_cast<int>(nodes_.size()));
      nodes_.push_back({{Part::Kind::Rows, table}});
      for (int column = 0; column < std::ssize(model_.tables[table].columns); ++column) {
        nodes_.push_back({{Part::Kind::Column, table, column}});
      }
    }
    for (Node& node : nodes_) add_edges(node);
  }

  void find_cycles() {
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      if (nodes_[node].order < 0) visit(node);
    }
  }

  std::vector<int> loading_params(int index) const {
    const Table& table = model_.tables[index];
    Node loading;
    if (table.filter) loading.needs.push_back(rows_[index]);
    for (const Column& column : table.columns) need_target(loading, column);
    return params_needed(std::move(loading));
  }

  void mark_columns_that_move_references() {
    Node targets;
    for (const Table& table : model_.tables) {
      for (const Column& column : table.columns) {
        const Type& type = innermost(column.type);
        if (type.is(TypeKind::Row) && model_.tables[type.table].origin == Origin::Generated)
          need_target(targets, column);
      }
    }
    for (const int node : all_needed(std::move(targets.needs))) {
      const Part& part = nodes_[node].part;
      if (part.kind == Part::Kind::Column)
        program_.model.tables[part.index].columns[part.column].moves_references = true;
    }
  }

  std::vector<int> params_read(const std::vector<ExprPtr>& formulas) const {
    Node reader;
    std::unordered_set<const Expr*> seen;
    for (const ExprPtr& formula : formulas)
      walk(*formula, seen, [&](const Expr& expr) { need_operation(reader, expr); });
    return params_needed(std::move(reader));
  }

 private:
  std::unordered_set<int> all_needed(std::vector<int> left) const {
    std::unordered_set<int> seen;
    while (!left.empty()) {
      const int next = left.back();
      left.pop_back();
      if (seen.insert(next).second)
        left.insert(left.end(), nodes_[next].needs.begin(), nodes_[next].needs.end());
    }
    return seen;
  }

  std::vector<int> params_needed(Node start) const {
    std::set<int> params(start.params.begin(), start.params.end());
    for (const int node : all_needed(std::move(start.needs)))
      params.insert(nodes_[node].params.begin(), nodes_[node].params.end());
    return {params.begin(), params.end()};
  }

  int column_node(int table, int64_t column) const {
    return rows_[table] + 1 + static_cast<int>(column);
  }

  void need_keys(Node& node, int table) const {
    node.needs.push_back(rows_[table]);
    for (const int key : model_.tables[table].keys) node.needs.push_back(column_node(table, key));
  }

  // A `row of` cell is read by finding its key in the other table.
  void need_target(Node& node, const Column& column) const {
    const Type& type = innermost(column.type);
    if (column.has_cells() && type.is(TypeKind::Row)) need_keys(node, type.table);
  }

  void need_operation(Node& node, const Expr& expr) const {
    switch (expr.op) {
      case Op::Param:
        return node.params.push_back(static_cast<int>(expr.index));
      case Op::Let:
        return node.needs.push_back(static_cast<int>(expr.index));
      case Op::Column:
        node.needs.push_back(column_node(expr.table, expr.index));
        [[fallthrough]];
      case Op::Rows:
      case Op::SourceCell:
        return node.needs.push_back(rows_[expr.table]);
      case Op::Position:
        return node.needs.push_back(rows_[expr[0].type.table]);
      case Op::Find:
      case Op::Previous:
      case Op::Next:
        return need_keys(node, expr.type.table);
      default:
        return;
    }
  }

  void add_edges(Node& node) const {
    std::unordered_set<const Expr*> seen;
    const auto read = [&](const ExprPtr& formula) {
      if (formula) walk(*formula, seen, [&](const Expr& expr) { need_operation(node, expr); });
    };
    if (node.part.kind == Part::Kind::Let) return read(model_.lets[node.part.index].formula);
    const Table& table = model_.tables[node.part.index];
    if (node.part.kind == Part::Kind::Rows) {
      read(table.filter);
      for (const Clause& clause : table.clauses) {
        read(clause.source);
        read(clause.filter);
      }
      return;
    }
    const Column& column = table.columns[node.part.column];
    read(column.formula);
    std::ranges::for_each(column.unit_cells, read);
    need_target(node, column);
  }

  void visit(int at) {
    Node& node = nodes_[at];
    node.order = node.low = visited_++;
    const size_t height = open_.size();
    open_.push_back(at);
    for (const int next : node.needs) {
      if (nodes_[next].order < 0) visit(next);
      if (nodes_[next].component < 0) node.low = std::min(node.low, nodes_[next].low);
    }
    if (node.low != node.order) return;
    std::vector<int> members(open_.begin() + static_cast<ptrdiff_t>(height), open_.end());
    open_.resize(height);
    std::ranges::sort(members);
    for (const int member : members) nodes_[member].component = at;
    measure_depth(members);
    if (members.size() > 1 || std::ranges::find(node.needs, at) != node.needs.end()) {
      judge_cycle(members);
    }
  }

  void measure_depth(const std::vector<int>& members) {
    int below = 0;
    for (const int member : members) {
      for (const int next : nodes_[member].needs) below = std::max(below, nodes_[next].depth);
    }
    const int depth = below + static_cast<int>(members.size());
    for (const int member : members) nodes_[member].depth = depth;
    if (depth <= limits::kDefinitionDepth || below > limits::kDefinitionDepth) return;
    program_.report(chain_too_long(program_.describe(nodes_[members.front()].part).span));
  }

  void judge_cycle(const std::vector<int>& members) {
    const auto culprit = std::ranges::find_if(members, [&](int member) {
      const Part part = nodes_[member].part;
      if (part.kind != Part::Kind::Column) return true;
      const Column& column = model_[{part.index, part.column}];
      return !column.formula || column.type.runs != Runs::None;
    });
    if (culprit != members.end()) return program_.report_cycle(way_back(*culprit));
    std::vector<ColumnId> columns;
    for (const int member : members) {
      const Part part = nodes_[member].part;
      model_.tables[part.index].columns[part.column].cycle = static_cast<int>(model_.cycles.size());
      columns.push_back({part.index, part.column});
    }
    model_.cycles.push_back(std::move(columns));
  }

  // The shortest cycle through a node that lies on one.
  std::vector<Part> way_back(int start) const {
    std::unordered_map<int, int> reached_from;
    for (std::deque<int> queue = {start}; !reached_from.contains(start); queue.pop_front()) {
      for (const int next : nodes_[queue.front()].needs) {
        if (nodes_[next].component != nodes_[start].component) continue;
        if (reached_from.emplace(next, queue.front()).second) queue.push_back(next);
      }
    }
    std::vector<Part> cycle;
    for (int at = reached_from[start]; at != start; at = reached_from[at]) {
      cycle.push_back(nodes_[at].part);
    }
    cycle.push_back(nodes_[start].part);
    std::ranges::reverse(cycle);
    return cycle;
  }

  Program& program_;
  Model& model_;
  std::vector<Node> nodes_;  // the lets, then for each table its rows and its columns
  std::vector<int> rows_;
  std::vector<int> open_;
  int visited_ = 0;
};

enum class FitVisit : uint8_t { Waiting, Started, Done };

// A fit that builds on itself through others, among those that `fit` leads to; -1 if there is none.
int fit_on_cycle(const Model& model, int fit, std::vector<FitVisit>& visits) {
  if (visits[fit] != FitVisit::Waiting) return visits[fit] == FitVisit::Started ? fit : -1;
  visits[fit] = FitVisit::Started;
  for (const int param : model.fits[fit].reads) {
    const int next = model.param(param).fit;
    if (next < 0 || next == fit) continue;
    if (const int found = fit_on_cycle(model, next, visits); found >= 0) return found;
  }
  visits[fit] = FitVisit::Done;
  return -1;
}

// A row param is set by its row's key, so the rows must be there first.
void refuse_row_params(Program& program, Table& table) {
  std::erase_if(table.loading_params, [&](int param) {
    if (!program.model.is_row_param(param)) return false;
    if (table.origin == Origin::Unfiltered) return true;
    program.report(
        error(fmt::format("reading `{}` cannot depend on `{}`, a `param` in a table", table.name,
                          program.model.param(param).name))
            .at(table.span)
            .suggest("read every row, and use `where` in the checks and formulas that need only "
                     "some"));
    return true;
  });
}

void check_fit_order(Program& program, const Graph& graph) {
  Model& model = program.model;
  for (int index = 0; index < std::ssize(model.fits); ++index) {
    Fit& fit = model.fits[index];
    std::vector<ExprPtr> formulas;
    for (const Clause& clause : fit.clauses)
      formulas.insert(formulas.end(), {clause.source, clause.filter});
    for (const int param : fit.params) {
      if (model.is_row_param(param))
        formulas.push_back(build::rows(model, model.row_param(param).column.table));
    }
    for (const int param : graph.params_read(formulas)) {
      if (model.param(param).fit != index) continue;
      program.report(error(fmt::format("the rows of this fit depend on `{}`, which it is to find",
                                       model.param(param).name))
                         .at(fit.span)
                         .suggest("pick the rows by something that the fit does not change"));
    }
    for (const Equation& equation : fit.equations)
      formulas.insert(formulas.end(), {equation.left, equation.right});
    fit.reads = graph.params_read(formulas);
  }
  std::vector<FitVisit> visits(model.fits.size());
  for (int index = 0; index < std::ssize(model.fits); ++index) {
    const int found = fit_on_cycle(model, index, visits);
    if (found < 0) continue;
    program.report(
        error("this fit needs the result of another, which needs the result of this one")
            .at(model.fits[found].span)
            .suggest(
                "make them one `fit`, with all the params, and the equations joined by `and`"));
    break;
  }
  for (const Table& table : model.tables) {
    for (const int param : table.loading_params) {
      if (model.params[param].fit < 0 || table.origin == Origin::Unfiltered) continue;
      program.report(
          error(fmt::format("reading `{}` depends on `{}`, which is not known until it is fitted",
                            table.name, model.params[param].name))
              .at(table.span)
              .suggest("read every row, and use `where` in the checks and formulas that need only "
                       "some"));
    }
  }
}

}  // namespace

void check_dependencies(Program& program) {
  Graph graph(program);
  graph.find_cycles();
  for (int table = 0; table < std::ssize(program.model.tables); ++table) {
    program.model.tables[table].loading_params = graph.loading_params(table);
    refuse_row_params(program, program.model.tables[table]);
  }
  graph.mark_columns_that_move_references();
  check_fit_order(program, graph);
}

}  // namespace tare::check
