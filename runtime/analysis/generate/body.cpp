// Gives names to the parts of a formula that need them, and works each out no sooner than Tare
// would.
#include "runtime/analysis/generate/body.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::generate {
namespace {

// Longer ones are hard to read, and parsers limit how deep they may go.
constexpr size_t kLongestExpression = 320;

bool is_local_let(const Expr& formula) { return formula.op == Op::Named && !formula.call; }

void add_guards(Pieces& guards, const Pieces& more) {
  for (const std::string& guard : more) {
    if (std::ranges::find(guards, guard) == guards.end()) guards.push_back(guard);
  }
}

}  // namespace

Body::Body(Module& module, const Routine& routine, Place place)
    : module_(module),
      program_(module.program),
      language_(module.language),
      routine_(routine),
      place_(place),
      names_(module.locals(place)) {
  const bool is_method = routine.kind == Routine::Kind::Column && !routine.is_inner;
  for (const ExprPtr& input : routine.inputs) {
    const std::string words = routine.kind == Routine::Kind::Column ? "row" : input->name;
    input_names_.push_back(is_method ? language_["self"]
                                     : names_.take(styled(language_, words, "local")));
    known_[input.get()] = from_stored(input_names_.back(), input->type);
  }
  if (routine.body && routine.body->draws) random_ = names_.take("random");
  Block block = in_block([&] {
    if (!routine.body) {
      const Value fixed = program_.data().value_of(
          make({.op = Op::Let, .type = routine.result, .index = routine.index}));
      return block_->push_back(
          {Statement::Kind::Return, module.literal(fixed, routine.result, place)});
    }
    const Expr& body = *routine.body;
    count_uses(body);
    if (routine.kind != Routine::Kind::Rows) {
      const bool settles = !routine.is_inner || routine.kind != Routine::Kind::Function;
      return add_result(*block_, {Statement::Kind::Return,
                                  stored(settles ? settled(body) : raw(body), routine.result)});
    }
    loops(body, [&](const Expr& keys) {
      Cells cells;
      for (const ExprPtr& key : keys.operands)
        cells.emplace_back(cells.size(), stored(settled(*key), key->type));
      line(fmt::format("{}({})", module.global(module.table(routine.index).add, place),
                       module.new_row(routine.index, cells, place)));
    });
  });
  if (!spare_locals_.empty())
    block.insert(block.begin(), {Statement::Kind::Declare, language_.fill("empty", {""}),
                                 spare_locals_, "", "let"});
  if (block.size() == 1 && block.front().kind == Statement::Kind::Return)
    only_result_ = block.front().code;
  std::set<std::string> used;
  text_ = block_text(language_, block, used);
  Pieces declarations;
  for (size_t at = 0; at < routine.inputs.size() && !is_method; ++at) {
    const Type& type = routine.inputs[at]->type;
    const std::string written = module.input_type(routine, at, place);
    declarations.push_back(
        declared(language_, language_.key_for("parameter", kind_name(type)),
                 {input_names_[at],
                  written.empty() ? written : language_.fill_or_keep("annotation", {written})},
                 used.contains(input_names_[at])));
  }
  if (!random_.empty())
    declarations.push_back(language_.fill(language_.key_for("parameter", "random"),
                                          {random_, language_["type.random"]}));
  inputs_ = joined(declarations, ", ");
}

void Body::count_uses(const Expr& formula) {
  if (uses_[&formula]++ > 0) return;
  for (const ExprPtr& part : program_.parts(formula)) {
    if (formula.op == Op::Named && program_.callee(formula) == nullptr)
      given_names_.emplace(part.get(), formula.name);
    count_uses(*part);
  }
}

bool Body::is_shared(const Expr& formula) const {
  const auto uses = uses_.find(&formula);
  return is_local_let(formula) || (uses != uses_.end() && uses->second > 1);
}

std::string Body::name_for(const Expr& formula) const {
  if (const auto given = given_names_.find(&formula); given != given_names_.end())
    return given->second;
  const Model& model = module_.model;
  if (formula.op == Op::Named || formula.op == Op::Variable) return formula.name;
  if (formula.op == Op::Column) return model[{formula.table, static_cast<int>(formula.index)}].name;
  if (formula.op == Op::Let) return model.lets[formula.index].name + "_value";
  if (formula.op == Op::Item && !formula.name.empty()) return formula.name + "_row";
  if (formula.op == Op::Least || formula.op == Op::Greatest)
    return formula.op == Op::Least ? "least" : "greatest";
  if (family_of(formula.op) == Family::Draw) return "drawn";
  if (family_of(formula.op) == Family::Aggregate && formula.type.is(TypeKind::Number))
    return std::string(operation(formula.op).name);
  if (formula.type.is(TypeKind::Row)) return "row";
  if (formula.type.is(TypeKind::List)) return "items";
  return formula.type.is(TypeKind::Bool) ? "holds" : "value";
}

Code Body::raw(const Expr& formula) {
  if (const auto known = known_.find(&formula); known != known_.end()) return known->second;
  if (++translated_ > limits::kGeneratedStatements) {
    throw Error(
        error(fmt::format("the code for `{}` would have more than {} parts, which is the limit",
                          routine_.name, with_commas(limits::kGeneratedStatements)))
            .at(routine_.checked->span)
            .suggest("give the parts that repeat a `let` or a column of their own"));
  }
  if (const auto cache = caches_.find(&formula); cache != caches_.end()) {
    const std::string name = cache->second;
    when({language_.negated(module_.present(name, formula.type))},
         [&] { assign(name, translate(formula).text); });
    return {.text = module_.for_kind("unwrap", formula.type, {name}), .is_cheap = true};
  }
  Code code = translate(formula);
  code.may_fault = !code.is_cheap && program_.facts(formula).raises;
  if (code.text.empty()) return code;
  const bool draws_now = family_of(formula.op) == Family::Draw || (formula.call && formula.draws);
  if (is_local_let(formula) && formula[0].op == Op::Constant) code.is_cheap = false;
  if (is_shared(formula) || draws_now || code.text.size() > kLongestExpression) {
    code = pinned(code, formula.type, name_for(formula));
    remember(formula, code);
  }
  return code;
}

Code Body::value(const Expr& formula) {
  const Code code = raw(formula);
  return code.text.empty()
             ? from_stored(declare("let", "nothing", formula.type, module_.none(formula.type)),
                           formula.type)
             : code;
}

Code Body::settled(const Expr& formula) {
  if (!formula.type.is(TypeKind::Number) || !program_.facts(formula).is_unsettled())
    return raw(formula);
  const bool is_own =
      !is_shared(formula) && !known_.contains(&formula) && !caches_.contains(&formula);
  Code code = is_own && formula.op == Op::If ? branch(formula, true) : raw(formula);
  if (!code.text.empty() && !(is_own && formula.op == Op::If))
    code = {helper("checked", {code.text}), code.guards};
  code.may_fault = !code.is_cheap;
  return code;
}

Code Body::cheap(const Expr& formula) {
  return pinned(settled(formula), formula.type, name_for(formula));
}

Code Body::translate(const Expr& formula) {
  if (const Routine* routine = program_.callee(formula)) return call(formula, *routine);
  switch (family_of(formula.op)) {
    case Family::Value:
      break;
    case Family::Control:
      return control(formula);
    case Family::Comparison:
      return comparison(formula);
    case Family::Arithmetic:
      return formula.type.is(TypeKind::Dice) ? dice(formula) : arithmetic(formula);
    case Family::Dice:
      return dice(formula);
    case Family::Text:
      return text(formula);
    case Family::List:
      return list(formula);
    case Family::Aggregate:
      return aggregate(formula);
    case Family::Row:
      return row(formula);
    case Family::Draw:
      return draw(formula);
    case Family::Statement:
    case Family::Sim:
      refuse(formula, "a `sim`");
  }
  if (formula.op == Op::Named) return raw(formula[0]);
  if (formula.op == Op::Convert) return converted(formula);
  if (formula.op == Op::Param) {
    return from_stored(module_.member(module_.global(language_["params"], place_),
                                      module_.param(static_cast<int>(formula.index))),
                       formula.type);
  }
  if (formula.op != Op::Constant) refuse(formula, "the state of a `sim`");
  if (formula.value.is<Missing>()) return {};
  return {.text = module_.literal(formula.value, formula.type, place_),
          .is_cheap = !formula.value.is<List>() && !formula.value.is<Dice>()};
}

// An operand's fault counts even where another operand is missing.
Body::Operands Body::operands(std::span<const ExprPtr> formulas, bool settles, bool repeats) {
  std::vector<Code> codes;
  Pieces guards;
  for (const ExprPtr& formula : formulas) {
    codes.push_back(settles ? settled(*formula) : raw(*formula));
    if (repeats || codes.back().text.empty())
      codes.back() = pinned(codes.back(), formula->type, name_for(*formula));
    add_guards(guards, codes.back().guards);
  }
  Operands all;
  for (size_t at = 0; at < codes.size(); ++at) {
    Code& code = codes[at];
    if (code.guards != guards) {
      if (!settles && program_.facts(*formulas[at]).undefined)
        code = {.text = helper("defined", {code.text}), .guards = code.guards, .may_fault = true};
      if (code.may_fault) code = pinned(code, formulas[at]->type, name_for(*formulas[at]));
    }
    all.texts.push_back(code.text);
    add_guards(all.guards, code.guards);
  }
  return all;
}

std::string Body::stored(const Code& code, const Type& type) {
  if (code.text.empty()) return module_.none(type);
  if (code.guards.empty()) return code.text;
  if (!code.whole.empty()) return code.whole;
  const std::string condition = language_.all_of(code.guards);
  const Type optional = type.or_missing();
  if (!language_.has("truthy_ternary") || !type.is(TypeKind::Bool))
    return language_.ternary(
        condition, module_.for_kind("some", type, {code.text, module_.type(optional, place_)}),
        module_.none(type));
  std::string name = declare("declare", "holds", optional, "");
  when({condition}, [&] { assign(name, code.text); });
  return name;
}

Code Body::from_stored(const std::string& name, const Type& type) const {
  if (!type.optional) return {.text = name, .is_cheap = true};
  return {module_.for_kind("unwrap", type, {name}), {module_.present(name, type)}, name, true};
}

Code Body::pinned(const Code& code, const Type& type, const std::string& words) {
  if (code.is_cheap) return code;
  const Type held = type.never_missing().or_missing(code.text.empty() || !code.guards.empty());
  const std::string value = stored(code, held);
  const bool is_new_name =
      code.whole.empty() && !code.guards.empty() && precedence_of(value) == Precedence::Term;
  return from_stored(is_new_name ? value : declare("let", words, held, value), held);
}

}  // namespace tare::generate
