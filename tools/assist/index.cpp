// Walks the syntax trees, and links each name that is written to what it stands for.
#include <algorithm>
#include <utility>

#include "compiler/check/program.h"
#include "tools/assist/glossary.h"
#include "tools/assist/headers.h"
#include "tools/assist/knowledge.h"

namespace tare::assist {
namespace {

class Indexer {
 public:
  explicit Indexer(const Knowledge& knowledge)
      : knowledge_(knowledge), model_(*knowledge.model), names_(knowledge.names()) {}

  Index run() && {
    for (const auto& file : model_.files) {
      index_.mentions[file->source.get()];
      for (const syntax::Declaration& declaration : file->declarations) {
        declaration_ = &declaration;
        locals_.clear();
        self_ = base_ = -1;
        std::visit([&](const auto& what) { walk(what); }, declaration.what);
      }
    }
    for (auto& [source, mentions] : index_.mentions) {
      std::ranges::stable_sort(mentions, {}, [](const Mention& one) { return one.span.begin; });
    }
    return std::move(index_);
  }

 private:
  using ExprKind = syntax::ExprKind;

  void mention(Span span, std::vector<Span> definitions, SymbolKind role = SymbolKind::Keyword,
               std::string_view owner = {}) {
    if (span.begin >= span.end) return;
    index_.mentions[span.source].push_back({span, std::move(definitions), role, owner});
  }

  void note_types(Span definition, Span seen_at) {
    for (const Type& type : knowledge_.types_at(seen_at)) {
      add_type(index_.symbols[definition].types, type);
    }
  }

  Symbol& declare(const syntax::Name& name, SymbolKind kind,
                  const syntax::Binding* binding = nullptr) {
    mention(name.span, {name.span});
    Symbol& symbol = index_.symbols[name.span];
    symbol.kind = kind;
    symbol.name = name.text;
    symbol.declaration = declaration_;
    symbol.binding = binding;
    const bool is_inner = kind == SymbolKind::Column || kind == SymbolKind::Local;
    if (!is_inner || binding != nullptr) symbol.doc = is_inner ? binding->doc : declaration_->doc;
    return symbol;
  }

  void declare_local(const syntax::Name& name, const syntax::Binding* binding = nullptr) {
    declare(name, SymbolKind::Local, binding);
    note_types(name.span, name.span);
    locals_.push_back(name);
  }

  const syntax::Name* local(const std::string& name) const {
    const auto found =
        std::ranges::find(locals_.rbegin(), locals_.rend(), name, &syntax::Name::text);
    return found == locals_.rend() ? nullptr : &*found;
  }

  std::vector<Span> column(int table, const std::string& name) const {
    const int found = table < 0 ? -1 : names_.tables[table].column(name);
    if (found < 0) return {};
    return {model_[{table, found}].span};
  }

  int table_called(const std::string& name) const {
    const auto found = names_.value_names.find(name);
    const bool is_table =
        found != names_.value_names.end() && found->second.kind == check::NameKind::Table;
    return is_table ? found->second.index : -1;
  }

  void mention_value(const syntax::Name& name) {
    mention(name.span, declared_in(names_.value_names, name.text));
  }

  void walk(const syntax::Measure& measure) {
    for (const syntax::MeasureFactor& factor : measure.factors) {
      const Span span = factor.name.span;
      mention(span,
              knowledge_.is_library(span.source)
                  ? std::vector<Span>{}
                  : declared_in(names_.measure_names, factor.name.text),
              SymbolKind::Measure);
    }
  }

  void walk(const syntax::Type& type) {
    walk(type.measure);
    if (type.kind == syntax::TypeKind::Row) mention_value(type.table);
    for (const syntax::Type& element : type.element) walk(element);
  }

  void walk_name(const syntax::Expr& expr) {
    if (const syntax::Name* found = local(expr.text)) {
      if (!found->span) return mention(expr.mark, {});
      note_types(found->span, expr.span);
      return mention(expr.mark, {found->span});
    }
    std::vector<Span> found = column(self_, expr.text);
    if (found.empty() && !knowledge_.is_library(expr.span.source)) {
      found = declared_in(names_.value_names, expr.text);
    }
    mention(expr.mark, std::move(found));
  }

  void walk_field(const syntax::Expr& expr) {
    const syntax::Expr& object = expr.operands.front();
    if (base_ >= 0 && object.kind == ExprKind::Name && object.text == "base" && !local("base")) {
      mention(object.mark, {});
      return mention(expr.mark, column(base_, expr.text));
    }
    walk(object);
    const std::span<const Type> types = knowledge_.types_at(object.span);
    // The checker passes over much of a broken declaration, whose words then say more than its
    // tree.
    if (types.empty() && (declaration_->broken || knowledge_.is_library(expr.span.source))) return;
    mention(expr.mark, knowledge_.member_definitions(types, expr.text));
  }

  std::vector<Span> start_of(const Source* source, SymbolKind kind) {
    if (source == nullptr) return {};
    const Span start{source, 0, 0};
    Symbol& symbol = index_.symbols[start] = {.kind = kind, .name = source->name()};
    if (kind == SymbolKind::Module) symbol.doc = module_summary(source->text());
    return {start};
  }

  std::vector<Span> module_called(const std::string& name) {
    for (const auto& [source, module] : names_.module_sources) {
      if (module == name) return start_of(source, SymbolKind::Module);
    }
    return {};
  }

  std::vector<Span> unit_called(int table, const std::string& key) {
    const auto [units, fresh] = units_.try_emplace(table);
    if (fresh) {
      for (const Unit& unit : model_.tables[table].units)
        units->second.emplace(unit.key, unit.span);
    }
    const auto found = units->second.find(key);
    return found == units->second.end() ? std::vector<Span>{} : std::vector{found->second};
  }

  void walk_callee(const syntax::Expr& call) {
    std::string name = call.text;
    if (!call.module.text.empty()) {
      mention(call.module.span, module_called(call.module.text));
      name = call.module.text + "." + name;
    } else if (knowledge_.is_library(call.span.source)) {
      name = names_.module_sources.at(call.span.source) + "." + name;
    }
    mention(call.mark, declared_in(names_.function_names, name), SymbolKind::Builtin);
    const auto found = names_.function_names.find(name);
    if (found == names_.function_names.end()) return;
    calls_[found->second.span].push_back(&call);
    give_inputs(found->second.span);
  }

  // An input has the types of what it is given, which still holds while the body is broken.
  void give_inputs(Span function) {
    const auto inputs = inputs_.find(function);
    if (inputs == inputs_.end()) return;
    for (const syntax::Expr* call : std::exchange(calls_[function], {})) {
      for (size_t at = 0; at < std::min(call->operands.size(), inputs->second->size()); ++at) {
        const syntax::Binding& input = (*inputs->second)[at];
        if (!input.type) note_types(input.name.span, call->operands[at].span);
      }
    }
  }

  void walk(const std::vector<syntax::Clause>& clauses) {
    for (const syntax::Clause& clause : clauses) {
      walk(clause.source);
      declare_local(clause.variable);
      if (clause.filter) walk(*clause.filter);
    }
  }

  void walk(const syntax::Expr& expr) {
    if (expr.kind == ExprKind::Name) return walk_name(expr);
    if (expr.kind == ExprKind::Field) return walk_field(expr);
    // Its parts may have lost the `for` that they stand in.
    if (expr.kind == ExprKind::Error) return;
    if (expr.kind == ExprKind::Call) walk_callee(expr);
    const size_t outer = locals_.size();
    walk(expr.measure);
    walk(expr.clauses);
    for (const syntax::Expr& operand : expr.operands) walk(operand);
    for (const syntax::Arm& arm : expr.arms) walk(arm.result);
    locals_.resize(outer);
  }

  // `columns: ["hp"]`
  void walk_quoted_columns(const syntax::Expr& value) {
    for (const syntax::Expr& item :
         value.kind == ExprKind::List ? std::span(value.operands) : std::span(&value, 1)) {
      if (item.kind != ExprKind::Text) continue;
      mention({item.mark.source, item.mark.begin + 1, item.mark.end - 1}, column(self_, item.text));
    }
  }

  void walk(const syntax::Options& options, std::string_view owner) {
    for (const syntax::Option& option : options) {
      mention(option.name.span, {}, SymbolKind::Option, owner);
      if (option.name.text == "columns") walk_quoted_columns(option.value);
      walk(option.value);
    }
  }

  void walk(const syntax::Binding& binding, std::string_view owner = {}) {
    if (binding.type) walk(*binding.type);
    const int self = std::exchange(self_, -1);
    walk(binding.options, owner);
    self_ = self;
    if (binding.value) walk(*binding.value);
  }

  void walk_locals(std::span<const syntax::Binding> bindings) {
    for (const syntax::Binding& binding : bindings) {
      walk(binding);
      declare_local(binding.name, &binding);
    }
  }

  void walk(const syntax::Import& import) {
    if (import.path) {
      mention(import.path->span,
              start_of(knowledge_.source(check::path_from(*import.path)), SymbolKind::File));
    } else if (import.module.size() == 2) {
      mention(import.module[0].span.through(import.module[1].span),
              module_called(import.module[1].text));
    }
  }

  void walk(const syntax::MeasureDecl& measure) {
    declare(measure.name, SymbolKind::Measure);
    if (measure.compound) walk(*measure.compound);
    if (measure.amount) walk(*measure.amount);
  }

  void walk_value(const syntax::Binding& binding, SymbolKind kind, std::string_view owner,
                  const std::vector<Definition>& all) {
    Symbol& symbol = declare(binding.name, kind, &binding);
    const auto found = names_.value_names.find(binding.name.text);
    if (found != names_.value_names.end() && found->second.span == binding.name.span) {
      add_type(symbol.types, all[found->second.index].type);
    }
    walk(binding, owner);
  }

  void walk(const syntax::Let& let) {
    walk_value(let.binding, SymbolKind::Let, "let", model_.lets);
  }

  void walk(const syntax::Param& param) {
    walk_value(param.binding, SymbolKind::Param, "param", model_.params);
    walk(param.options, "source");
  }

  void walk_signature(const syntax::Name& name, SymbolKind kind,
                      const std::vector<syntax::Binding>& inputs) {
    declare(name, kind);
    inputs_[name.span] = &inputs;
    give_inputs(name.span);
    walk_locals(inputs);
  }

  void walk(const syntax::Function& function) {
    walk_signature(function.name, SymbolKind::Function, function.parameters);
    if (function.result) walk(*function.result);
    walk_locals(function.lets);
    walk(function.body);
  }

  void walk(const std::vector<syntax::Statement>& block) {
    const size_t outer = locals_.size();
    for (const syntax::Statement& line : block) {
      if (line.kind == syntax::StatementKind::Let) {
        walk_locals({&line.binding, 1});
        continue;
      }
      const size_t before_loop = locals_.size();
      walk(line.binding);
      walk(line.target);
      walk(line.value);
      walk(line.clauses);
      walk(line.body);
      walk(line.otherwise);
      locals_.resize(before_loop);
    }
    locals_.resize(outer);
  }

  void walk(const syntax::Scenario& scenario) { walk(scenario.body); }

  void walk(const syntax::Sim& sim) {
    walk_signature(sim.name, SymbolKind::Sim, sim.parameters);
    // Built in, so it hides a value of that name and is declared nowhere.
    locals_.push_back({"steps", {}});
    for (const syntax::State& state : sim.start) {
      const size_t outside = locals_.size();
      walk(state.clauses);
      walk_locals(state.fields);
      locals_.resize(outside);
      walk_locals({&state.binding, 1});
    }
    walk(sim.step);
    walk(sim.until);
    walk(sim.until_options, "until");
    walk_locals(sim.end);
  }

  void declare_column(const syntax::Name& name, const syntax::Binding* binding, int table) {
    Symbol& symbol = declare(name, SymbolKind::Column, binding);
    symbol.table = table;
    const int found = table < 0 ? -1 : names_.tables[table].column(name.text);
    if (found >= 0) add_type(symbol.types, model_[{table, found}].type);
  }

  void walk(const syntax::Table& table) {
    int number = table_called(table.name.text);
    if (number >= 0 && model_.tables[number].span != table.name.span) number = -1;
    declare(table.name, SymbolKind::Table).table = number;
    walk(table.options, "from");
    for (const syntax::Clause& clause : table.clauses) {
      walk(clause.source);
      declare_column(clause.variable, nullptr, number);
      locals_.push_back(clause.variable);
      if (clause.filter) walk(*clause.filter);
    }
    locals_.clear();
    self_ = number;
    if (table.filter) walk(*table.filter);
    for (const syntax::Member& member : table.members) {
      declare_column(member.binding.name, &member.binding, number);
      walk(member.binding, member.param ? "param" : "column");
      if (const syntax::Name* header = written_header(table, member.binding)) {
        mention(header->span, {member.binding.name.span}, SymbolKind::Header);
      }
    }
  }

  void walk(const syntax::Unit& unit) {
    const int table = table_called(unit.table.text);
    declare(unit.name, SymbolKind::Unit).table = table;
    mention_value(unit.table);
    if (unit.like && table >= 0) {
      base_ = table;
      mention(unit.like->span, unit_called(table, unit.like->text), SymbolKind::Unit);
    }
    for (const syntax::Binding& member : unit.members) {
      mention(member.name.span, column(table, member.name.text));
      walk(member);
    }
  }

  void walk(const syntax::Check& check) {
    walk(check.clauses);
    walk(check.condition);
    if (check.message) walk(*check.message);
    for (const syntax::Exception& exception : check.exceptions) {
      if (exception.condition) walk(*exception.condition);
    }
  }

  void walk(const syntax::Fit& fit) {
    for (const syntax::FitParam& param : fit.params) {
      mention_value(param.parts.front());
      if (param.parts.size() == 1) continue;
      const syntax::Name& last = param.parts.back();
      mention(last.span, column(table_called(param.parts.front().text), last.text));
    }
    walk(fit.options, "fit");
    walk(fit.clauses);
    walk(fit.equations);
  }

  void walk(const syntax::Show& show) {
    walk(show.subject);
    if (show.subject.kind == ExprKind::Name) self_ = table_called(show.subject.text);
    walk(show.options, show.plot ? "plot" : "show");
  }

  const Knowledge& knowledge_;
  const Model& model_;
  const Namespace& names_;
  Index index_;
  BySpan<const std::vector<syntax::Binding>*> inputs_;
  BySpan<std::vector<const syntax::Expr*>> calls_;

  std::map<int, check::ByName<Span>> units_;  // of each table
  const syntax::Declaration* declaration_ = nullptr;
  std::vector<syntax::Name> locals_;
  int self_ = -1;
  int base_ = -1;
};

}  // namespace

Index build_index(const Knowledge& knowledge) { return Indexer(knowledge).run(); }

}  // namespace tare::assist
