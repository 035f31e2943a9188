// Cuts the graph of terms into stages, and gives sums over the same rows one pass.
#include "compiler/plan/planner.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

// The time to compile a kernel grows faster than its length.
constexpr size_t kMostTotalsInPass = 32;
constexpr size_t kMostWordsInAnswer = 256;
// A formula that fans out over rows soon needs more code for single cells than for whole columns.
constexpr int kMostLoneCellsInQuestion = 64;

std::vector<KernelOutput> stored(std::span<const Term> values) {
  std::vector<KernelOutput> outputs;
  outputs.reserve(values.size());
  for (const Term value : values) outputs.push_back({value});
  return outputs;
}

// Makes one stage of the words, and adds the term that reads each from it.
void add_answers(Graph& graph, std::span<const Term> words, bool is_batch,
                 std::vector<Term>& answers) {
  Node node{.form = is_batch ? Form::Tabulate : Form::Scalar, .value = 1};
  if (is_batch) node.operands.push_back(graph.input({.what = Input::What::BoundCount}));
  const auto needs_kernel = [&](Term word) { return is_batch || !word->is(Form::Constant); };
  for (const Term word : words) {
    if (!needs_kernel(word)) continue;
    node.operands.push_back(word);
    node.results.push_back(is_batch ? Kind::Int : word->kind);
  }
  const Term stage = graph.make(std::move(node));
  Word next = 0;
  for (const Term word : words)
    answers.push_back(needs_kernel(word) ? graph.result(stage, next++) : word);
}

bool has_loops(Term reduction) { return reduction->operands[2]->loop_height > 0; }

// Light totals stay apart from heavy ones, which would be done again whenever they are.
bool can_share_pass(Term a, Term b) {
  return a->level == b->level && a->operands[0] == b->operands[0] &&
         a->operands[1] == b->operands[1] && a->stage_height == b->stage_height &&
         has_loops(a) == has_loops(b) && a->operands[2]->sim == b->operands[2]->sim;
}

// Totals that share a pass cannot be timed apart, so the first few are all named.
std::string name_of_pass(const Graph& graph, const std::vector<Term>& totals, std::string first) {
  constexpr size_t kMostNames = 3;
  std::set<std::string> names{first, ""};
  for (const Term total : totals) {
    const std::string name = graph.name_of(total);
    if (names.insert(name).second && names.size() <= kMostNames + 1) first += ", " + name;
  }
  return names.size() > kMostNames + 1 ? first + ", ..." : std::move(first);
}

}  // namespace

std::set<int> params_read(const std::vector<Source>& sources) {
  std::set<int> params;
  std::unordered_set<const Stage*> seen;
  for (std::vector<Source> left = sources; !left.empty();) {
    const Source source = left.back();
    left.pop_back();
    if (source.input != nullptr && source.input->what == Input::What::Param)
      params.insert(source.input->index);
    if (source.stage == nullptr || !seen.insert(source.stage).second) continue;
    left.push_back(source.stage->segments);
    for (const StageKernel& part : source.stage->kernels) {
      left.push_back(part.count);
      left.insert(left.end(), part.arguments.begin(), part.arguments.end());
    }
  }
  return params;
}

std::vector<Source> Planner::plan(const Query& query) {
  Graph& graph = translation_.graph;
  ScalarOps scalars(graph);
  const std::string outer_name = graph.name_stages(query.name);
  const bool is_batch = !query.variables.empty();
  translation_.lone_cells.allow(
      translation_.options.rewrites && !query.reads_every_cell ? kMostLoneCellsInQuestion : 0);
  Lowering lowering(translation_, is_batch ? 1 : 0);

  if (is_batch) {
    std::vector<Type> types;
    types.reserve(query.variables.size());
    for (const ExprPtr& variable : query.variables) types.push_back(variable->type);
    const std::vector<Scalars> values = scalars.load_fields(
        types, graph.input({.what = Input::What::BoundWords}), graph.variable(0));
    for (size_t at = 0; at < values.size(); ++at) lowering.bind(*query.variables[at], values[at]);
    const Term askings = graph.input({.what = Input::What::BoundCount});
    if (query.is_asked_once) {
      lowering.ask_once(askings);
    } else {
      lowering.bound_outermost(askings);
    }
  }
  std::vector<Term> words;
  for (size_t at = 0; const ExprPtr& formula : query.formulas) {
    if (!query.formula_names.empty()) graph.name_stages(query.formula_names[at++]);
    const Scalars value = lowering.lower(*formula);
    for (const Term word : scalars.words(value, formula->type))
      words.push_back(scalars.widened(word));
    words.push_back(scalars.widened(scalars.fault(value)));
  }

  graph.name_stages(query.name);
  std::vector<Term> answers;
  answers.reserve(words.size());
  for (size_t first = 0; first < words.size(); first += kMostWordsInAnswer) {
    const size_t count = std::min(kMostWordsInAnswer, words.size() - first);
    add_answers(graph, std::span(words).subspan(first, count), is_batch, answers);
  }
  graph.name_stages(outer_name);
  for (const Term answer : answers) find_reductions(answer);

  std::vector<Source> sources;
  sources.reserve(answers.size());
  for (const Term answer : answers) sources.push_back(source_of(answer));
  return sources;
}

StageKernel Planner::plan_function(const Query& query) {
  Graph& graph = translation_.graph;
  ScalarOps scalars(graph);
  Lowering lowering(translation_, 1);
  for (size_t at = 0; at < query.variables.size(); ++at) {
    lowering.bind(*query.variables[at], scalars.load_item(Type::number(), graph.variable(0),
                                                          graph.integer(static_cast<Word>(at))));
  }
  const Scalars value = lowering.lower(*query.formulas.front());
  const Term result = graph.select(
      value.fault, graph.number(std::numeric_limits<double>::quiet_NaN()), value.only());
  find_reductions(result);
  return emitted({.outputs = {{result}}}, graph.integer(1));
}

Source Planner::source_of(Term term) {
  Graph& graph = translation_.graph;
  if (term->is(Form::Constant)) return {.value = term->value};
  if (term->is(Form::Input)) return {.input = &graph.input_of(term), .value = term->value};
  if (term->is(Form::Result)) return {.stage = &stage_of(term->operands[0]), .value = term->value};
  if (!planned_.contains(term)) {
    if (term->is(Form::Reduce)) {
      plan_reductions(term);
    } else {
      stage_of(term);
    }
  }
  return planned_[term];
}

// Any closed term can be a stage: one that is no stage by its form runs once, as a scalar.
const Stage& Planner::stage_of(Term term) {
  if (const auto known = planned_.find(term); known != planned_.end()) return *known->second.stage;
  Graph& graph = translation_.graph;
  Stage& stage = add_stage(term);
  planned_[term] = {.stage = &stage};
  const std::span<const Term> operands = term->operands;
  stage.form = term->is_stage() ? term->form : Form::Scalar;
  stage.holds_lists = stage.form == Form::Scalar || stage.form == Form::Cycle || term->value == 1;
  switch (term->form) {
    case Form::Tabulate:
      stage.kernels.push_back(emitted({stored(operands.subspan(1)), 0}, operands[0]));
      break;
    case Form::Collect:
      stage.limit = operands[1]->value;
      stage.may_drop_repeats = term->value == kMayDropRepeats;
      stage.stride = std::ssize(operands) - 4;
      stage.kernels.push_back(emitted({stored(operands.subspan(2)), 0}, operands[0]));
      break;
    case Form::Concatenate:
      stage.limit = operands[1]->value;
      stage.may_drop_repeats = term->value == kMayDropRepeats;
      stage.stride = operands[5]->value;
      stage.kernels.push_back(emitted({stored(operands.subspan(2, 3)), 0}, operands[0]));
      break;
    case Form::Cycle:
      plan_cycle(stage, term);
      break;
    case Form::Explore:
      plan_explore(stage, term);
      break;
    default: {
      std::vector<Term> values = term->is(Form::Scalar) ? term->operands : std::vector{term};
      if (!term->is(Form::Scalar) && !term->results.empty()) {
        values.clear();
        for (Word index = 0; index < std::ssize(term->results); ++index)
          values.push_back(graph.result(term, index));
      }
      for (Term& value : values) value = ScalarOps(graph).widened(value);
      stage.kernels.push_back(emitted(
          {.outputs = stored(values), .runs_once = true, .subject = term}, graph.integer(1)));
    }
  }
  return stage;
}

void Planner::find_reductions(Term term) {
  if (term->stage_height == 0 || !searched_.insert(term).second) return;
  for (const Term operand : term->operands) find_reductions(operand);
  if (term->is(Form::Reduce) && !planned_.contains(term)) reductions_.push_back(term);
}

void Planner::plan_reductions(Term term) {
  std::vector<Term> group{term};
  std::erase_if(reductions_, [&](Term other) {
    if (other == term) return true;
    // Runs of a sim cost far more than compiling does, and are never made twice.
    const bool has_room = group.size() < kMostTotalsInPass || term->operands[2]->sim != nullptr;
    if (!has_room || !can_share_pass(term, other)) return false;
    group.push_back(other);
    return true;
  });
  Stage& stage = add_stage(term);
  stage.name = name_of_pass(translation_.graph, group, stage.name);
  stage.form = Form::Reduce;
  stage.count_per_segment = term->level == 1;
  stage.simulates = term->operands[2]->sim != nullptr;
  KernelRequest request{.lane_level = term->level};
  for (const Term member : group) {
    planned_[member] = {.stage = &stage, .value = std::ssize(stage.folds)};
    request.outputs.push_back(
        {member->operands[2], stage.folds.emplace_back(static_cast<kernel::Fold>(member->value))});
  }
  stage.segments = source_of(term->operands[0]);
  stage.kernels.push_back(emitted(request, term->operands[1]));
}

void Planner::plan_cycle(Stage& stage, Term term) {
  const Model& model = translation_.model;
  stage.cycle = static_cast<int>(term->value);
  std::span<const Term> rest = term->operands;
  for (const ColumnId id : model.cycles[stage.cycle]) {
    const size_t arrays = cycle_kinds(model[id].type).size();
    stage.kernels.push_back(emitted({stored(rest.subspan(1, arrays))}, rest.front()));
    rest = rest.subspan(1 + arrays);
  }
}

void Planner::plan_explore(Stage& stage, Term term) {
  constexpr size_t kFirstOutputs = 3;
  std::span<const Term> rest = term->operands;
  const auto number = [&] { return std::exchange(rest, rest.subspan(1)).front()->value; };
  kernel::Routes& routes = stage.routes;
  routes.step_limit = number();
  routes.first_of_step = static_cast<int>(number());
  routes.state_words = static_cast<size_t>(number());
  routes.keeps_lists = number() != 0;
  while (!rest.empty()) {
    kernel::Route& route = routes.passages.emplace_back();
    for (int& next : route.next) next = static_cast<int>(number());
    for (size_t& words : route.words) words = static_cast<size_t>(number());
    route.reads_steps = number() != 0;
    const size_t outputs = kFirstOutputs + route.words[0] + route.words[1];
    stage.kernels.push_back(
        emitted({stored(rest.first(outputs)), 1}, translation_.graph.integer(1)));
    rest = rest.subspan(outputs);
  }
}

Stage& Planner::add_stage(Term named_after) {
  const std::string name = translation_.graph.name_of(named_after);
  return stages_.emplace_back(
      Stage{.number = stages_.size(), .name = name.empty() ? "a count" : name});
}

StageKernel Planner::emitted(const KernelRequest& request, Term count) {
  StageKernel made =
      emit_kernel(translation_.graph, request, [this](Term term) { return source_of(term); });
  made.count = source_of(count);
  return made;
}

}  // namespace tare::plan
