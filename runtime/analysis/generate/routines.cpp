// Makes the routines: one for each definition, and for each shape of a function's inputs.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/check.h"
#include "compiler/check/names.h"
#include "compiler/model/build.h"
#include "runtime/analysis/generate/prepare.h"
#include "runtime/analysis/generate/program.h"
#include "runtime/analysis/generate/shapes.h"

namespace tare::generate {
namespace {

std::string doc_of(const Model& model, const check::Function& function) {
  for (const auto& file : model.files) {
    if (file->source.get() != function.name.span.source) continue;
    for (const syntax::Declaration& declaration : file->declarations) {
      if (std::get_if<syntax::Function>(&declaration.what) == function.syntax)
        return declaration.doc;
    }
  }
  return {};
}

// Whether its code depends on how its inputs are shown.
bool shows_values(const Expr& formula) {
  bool shows = false;
  std::unordered_set<const Expr*> seen;
  walk(formula, seen,
       [&](const Expr& part) { shows = shows || part.op == Op::Show || part.op == Op::Within; });
  return shows;
}

// `none` and `[]` say nothing of what they would hold, so they are taken for numbers.
Type with_values(const Type& type) {
  if (type.is(TypeKind::List))
    return Type::list(with_values(type.item())).or_missing(type.optional);
  return type.is(TypeKind::None) ? Type::number({}, Flavor::AnyMeasure).or_missing(type.optional)
                                 : type;
}

Diagnostic not_translated(const check::Function& function, std::string_view reason) {
  return error(fmt::format("`{}` cannot be generated, because {}", function.name.text, reason))
      .at(function.name.span);
}

}  // namespace

std::vector<Type> Program::input_types(const FunctionCall& call) const {
  const check::Function& declared = model_.names->functions[call.function];
  std::vector<Type> types;
  types.reserve(call.inputs.size());
  for (size_t at = 0; at < call.inputs.size(); ++at)
    types.push_back(declared.parameters[at].value_or(with_values(call.inputs[at]->type.derived())));
  return types;
}

void Program::find_calls(const Expr& formula) {
  walk(formula, searched_for_calls_, [&](const Expr& part) {
    if (!part.call) return;
    std::vector<Type> types = input_types(*part.call);
    std::vector<std::vector<Type>>& known = calls_[part.call->function];
    const auto is_same = [&](const std::vector<Type>& other) {
      return std::ranges::equal(types, other, {}, &Type::spelling, &Type::spelling);
    };
    if (std::ranges::none_of(known, is_same)) known.push_back(std::move(types));
    for (const ExprPtr& input : part.call->inputs) find_calls(*input);
  });
}

const Routine& Program::definition(Routine::Kind kind, int index, int column, bool is_inner) {
  Routine*& known =
      routines_by_key_[fmt::format("{} {} {} {}", static_cast<int>(kind), index, column, is_inner)];
  if (known != nullptr) return *known;
  Routine routine{.kind = kind, .index = index, .column = column, .is_inner = is_inner};
  Preparer prepare(model_, data_);
  if (kind == Routine::Kind::Rows) {
    const Table& table = model_.tables[index];
    std::vector<ExprPtr> keys;
    for (const Clause& clause : table.clauses) keys.push_back(clause.variable);
    routine.name = table.name;
    routine.checked = build::each(table.clauses, build::record({}, keys));
    // Its cells are held in their declared measures.
    std::vector<Clause> clauses = table.clauses;
    for (size_t at = 0; at < keys.size(); ++at) {
      clauses[at].source = prepare(clauses[at].source);
      clauses[at].filter = prepare(clauses[at].filter);
      keys[at] = from_base(keys[at], table.columns[at].type);
    }
    routine.body = build::each(clauses, build::record({}, keys));
    return *(known = &routines_.emplace_back(std::move(routine)));
  }
  if (kind == Routine::Kind::Let) {
    const Definition& let = model_.lets[index];
    routine.name = let.name;
    routine.doc = let.doc;
    routine.result = let.type;
    routine.checked = let.formula;
  } else {
    const Column& declared = model_[{index, column}];
    routine.name = model_.tables[index].name + '.' + declared.name;
    routine.doc = declared.doc;
    routine.inputs = {model_.tables[index].self};
    routine.result = declared.type;
    routine.checked = declared.formula;
  }
  if (kind == Routine::Kind::Column || data_.holding_of_let(index) == Holding::Computed) {
    routine.body = held_as(prepare(routine.checked), routine.result);
    if (!is_inner) routine.body = from_base(routine.body, routine.result);
  }
  return *(known = &routines_.emplace_back(std::move(routine)));
}

const Routine* Program::function(int index, const std::vector<Type>& types, bool is_inner,
                                 Diagnostics& problems) {
  const check::Function& declared = model_.names->functions[index];
  std::string by_shape = fmt::format("fn {} {}", index, is_inner);
  std::string by_type = by_shape + " exactly";
  for (const Type& type : types) {
    by_shape += '\n' + shape_of(type);
    by_type +=
        fmt::format("\n{} {} {}", shape_of(type), type.spelling(), static_cast<int>(type.flavor));
  }
  for (const std::string& key : {by_type, by_shape}) {
    const auto known = routines_by_key_.find(key);
    if (known == routines_by_key_.end()) continue;
    Routine& routine = *known->second;
    for (size_t at = 0; at < types.size(); ++at) {
      if (types[at].format() != routine.inputs[at]->type.format())
        routine.measure_varies[at] = true;
    }
    return &routine;
  }

  Routine routine{.index = index,
                  .is_inner = is_inner,
                  .name = declared.name.text,
                  .doc = doc_of(model_, declared),
                  .measure_varies = std::vector<bool>(types.size())};
  const auto module = model_.names->module_sources.find(declared.name.span.source);
  if (module != model_.names->module_sources.end() && routine.name.find('.') == std::string::npos)
    routine.name = module->second + '.' + routine.name;
  for (size_t at = 0; at < types.size(); ++at) {
    const syntax::Name& name = declared.inputs()[at].name;
    routine.inputs.push_back(build::variable(name.text, types[at], name.span));
  }
  Diagnostics mistakes;
  routine.checked = check_function_body(model_, index, routine.inputs, mistakes);
  if (has_errors(mistakes)) {
    problems.push_back(
        not_translated(declared, "it makes sense only with the inputs that its calls write out")
            .note("for any other input: " + mistakes.front().message)
            .suggest("name what calls it with `--only`, which writes it out in place"));
    return nullptr;
  }
  if (needs_tare(*routine.checked)) {
    problems.push_back(
        not_translated(declared, "it needs a `sim` or an equilibrium, which only Tare runs")
            .suggest("keep its results in a table, which is written as values, and name that with "
                     "`--only`"));
    return nullptr;
  }
  routine.result = declared.result.value_or(routine.checked->type.derived());
  Preparer prepare(model_, data_);
  for (const ExprPtr& input : routine.inputs) {
    if (!is_inner) prepare.replace(input, to_base(input, input->type));
    variables_[input.get()].whole =
        input->type.flavor == Flavor::Int && !(is_inner && is_scaled(input->type));
  }
  routine.body = held_as(prepare(routine.checked), routine.result);
  if (is_inner) {
    absorbed_.insert(routine.body.get());
  } else {
    routine.body = from_base(routine.body, routine.result);
  }
  const bool shows = shows_values(*routine.checked);
  return routines_by_key_[shows ? by_type : by_shape] = &routines_.emplace_back(std::move(routine));
}

}  // namespace tare::generate
