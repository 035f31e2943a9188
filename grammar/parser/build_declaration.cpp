// Builds declarations from nodes, keeping as much of a broken one as was read.
#include <algorithm>
#include <utility>

#include "grammar/parser/build.h"
#include "grammar/parser/literals.h"
#include "grammar/parser/vocabulary.h"

namespace tare::parser {
namespace {

using What = decltype(syntax::Declaration::what);

bool has_token(const Node& node, auto test) { return std::any_of(node.first, node.end, test); }

std::optional<syntax::Name> name_in(const Node& node, NodeKind kind = NodeKind::Name) {
  const Node* name = node.find(kind);
  if (name == nullptr) return std::nullopt;
  return name_of(*name);
}

std::vector<syntax::Name> names_in(const Node& node, NodeKind kind) {
  std::vector<syntax::Name> names;
  for (const Node& name : node.all(kind)) names.push_back(name_of(name));
  return names;
}

std::vector<syntax::FitParam> fit_params(const Node& node) {
  std::vector<syntax::FitParam> params;
  for (const Node& part : node.all(NodeKind::Name)) {
    const syntax::Name name = name_of(part);
    if (part.first[-1].is(".")) {
      params.back().text += '.' + name.text;
      params.back().span = params.back().span.through(name.span);
    } else {
      params.push_back({name, {}});
    }
    params.back().parts.push_back(name);
  }
  return params;
}

// Without the tokens that recovery skipped, and the comma after them.
Span read_part(const Node& node) {
  if (!node.broken || node.children.empty()) return node.span();
  return node.first->span.through(node.children.back().span());
}

class DeclarationBuilder {
 public:
  explicit DeclarationBuilder(Mistakes& mistakes) : mistakes_(mistakes) {}

  std::optional<What> build(const Node& node) {
    switch (node.kind) {
      case NodeKind::Import:
        return import(node);
      case NodeKind::Check:
        return check(node);
      case NodeKind::Show:
        return syntax::Show{node.first->is("plot"), formula(node), options(node)};
      default:
        return node.find(NodeKind::Name) != nullptr ? named(node) : std::nullopt;
    }
  }

 private:
  std::optional<What> named(const Node& node) {
    switch (node.kind) {
      case NodeKind::MeasureDecl:
        return measure(node);
      case NodeKind::Let:
        return syntax::Let{binding(node, true)};
      case NodeKind::Param:
        return param(node);
      case NodeKind::Function:
        return function(node);
      case NodeKind::Table:
        return table(node);
      case NodeKind::Unit:
        return unit(node);
      case NodeKind::Fit:
        return syntax::Fit{fit_params(node), options(node), clauses(node), formula(node)};
      case NodeKind::Scenario:
        return syntax::Scenario{*name_in(node), statements(node.find(NodeKind::Block))};
      default:
        return sim(node);
    }
  }

  std::optional<syntax::Expr> formula_if_any(const Node& node) {
    const Node* found = node.find(NodeKind::Formula);
    if (found == nullptr) return std::nullopt;
    return build_formula(*found, mistakes_);
  }

  syntax::Expr formula(const Node& node) {
    return formula_if_any(node).value_or(error_formula(node.span()));
  }

  std::optional<syntax::Expr> formula_of(const Node& node, NodeKind part) {
    const Node* found = node.find(part);
    if (found == nullptr) return std::nullopt;
    return formula(*found);
  }

  std::optional<syntax::Type> type(const Node& node) {
    const Node* found = node.find(NodeKind::Type);
    if (found == nullptr) return std::nullopt;
    return build_type(*found, mistakes_);
  }

  syntax::Options options(const Node& node) {
    syntax::Options built;
    const Node* list = node.find(NodeKind::Options);
    if (list == nullptr) return built;
    for (const Node& option : list->children) {
      // Without its colon, the word may be no option at all.
      if (option.first[1].is(":")) built.push_back({*name_in(option), formula(option)});
    }
    return built;
  }

  std::vector<syntax::Clause> clauses(const Node& node) {
    std::vector<syntax::Clause> built;
    for (const Node& clause : node.all(NodeKind::Clause)) {
      if (clause.children.empty()) continue;
      built.push_back({*name_in(clause), formula(clause)});
      if (clause.children.size() > 2)
        built.back().filter = build_formula(clause.children[2], mistakes_);
    }
    return built;
  }

  syntax::Binding binding(const Node& node, bool needs_value) {
    syntax::Binding built{*name_in(node),         type(node),
                          options(node),          formula_if_any(node),
                          doc_above(*node.first), read_part(node)};
    const bool has_equals = has_token(node, [](const Token& token) { return token.is("="); });
    if (!built.value && (needs_value || (node.broken && has_equals))) {
      built.value = error_formula(built.span);
    }
    if (node.broken && !built.type && !built.value) built.type = syntax::Type{.span = built.span};
    return built;
  }

  // The members of a block, bar those that have no name.
  static auto members(const Node& block) {
    return std::views::filter(block.children, [](const Node& child) {
      return child.kind == NodeKind::Binding && child.find(NodeKind::Name) != nullptr;
    });
  }

  std::vector<syntax::Binding> bindings(const Node* block, bool need_values) {
    std::vector<syntax::Binding> built;
    if (block == nullptr) return built;
    for (const Node& member : members(*block)) built.push_back(binding(member, need_values));
    return built;
  }

  std::vector<syntax::Binding> parameters(const Node& node) {
    return bindings(node.find(NodeKind::Parameters), false);
  }

  // A mistake in the list may have lost a name that the body uses.
  static bool has_sound_parameters(const Node& node) {
    const Node* list = node.find(NodeKind::Parameters);
    return list != nullptr && !list->broken;
  }

  static syntax::Import import(const Node& node) {
    if (node.broken) return {};
    return {name_in(node, NodeKind::Path), names_in(node, NodeKind::Name)};
  }

  syntax::Param param(const Node& node) {
    const Node* source = node.find(NodeKind::ParamSource);
    if (source == nullptr) return {binding(node, node.broken)};
    return {binding(node, node.broken), name_in(*source, NodeKind::Path), options(*source)};
  }

  syntax::MeasureDecl measure(const Node& node) {
    syntax::MeasureDecl built{.name = *name_in(node), .amount = formula_if_any(node)};
    const Node* compound = node.find(NodeKind::Measure);
    if (compound != nullptr) built.compound = build_measure(*compound, mistakes_);
    if (!built.compound && !built.amount && (node.broken || compound != nullptr)) {
      built.amount = error_formula(node.span());
    }
    return built;
  }

  syntax::Function function(const Node& node) {
    syntax::Function built{*name_in(node), parameters(node), type(node), bindings(&node, true),
                           formula(node)};
    if (!has_sound_parameters(node)) {
      built.lets.clear();
      built.body = error_formula(built.body.span);
    }
    return built;
  }

  syntax::Table table(const Node& node) {
    syntax::Table built{*name_in(node), name_in(node, NodeKind::Path), options(node),
                        formula_of(node, NodeKind::Filter), clauses(node)};
    for (const Node& member : members(node)) {
      built.members.push_back({binding(member, false), member.find(NodeKind::Key) != nullptr,
                               member.find(NodeKind::ParamWord) != nullptr});
    }
    for (const Node& row : node.all(NodeKind::Row)) built.rows.push_back(written_row(*row.first));
    return built;
  }

  std::optional<What> unit(const Node& node) {
    const std::optional<syntax::Name> table_name = name_in(node, NodeKind::TableName);
    if (!table_name) return std::nullopt;
    return syntax::Unit{*name_in(node), *table_name, name_in(node, NodeKind::Like),
                        bindings(&node, true)};
  }

  std::optional<What> check(const Node& node) {
    const std::optional<syntax::Name> name = name_in(node);
    if (!name) return std::nullopt;
    syntax::Check built{node.first->is("warn"), *name, clauses(node), formula(node),
                        formula_of(node, NodeKind::Message)};
    // An exception speaks of the variables, which a mistake before the condition may have lost.
    if (node.find(NodeKind::Formula) == nullptr) return built;
    for (const Node& exception : node.all(NodeKind::Exception)) {
      if (exception.broken) continue;
      built.exceptions.push_back({names_in(exception, NodeKind::Key), formula_if_any(exception),
                                  *name_in(exception, NodeKind::Reason), exception.span()});
    }
    return built;
  }

  std::vector<syntax::Statement> statements(const Node* block) {
    std::vector<syntax::Statement> built;
    if (block == nullptr) return built;
    for (const Node& line : block->children) {
      if (line.kind == NodeKind::Binding && line.find(NodeKind::Name) != nullptr) {
        named_line(line, built.emplace_back());
      } else if (line.kind == NodeKind::Change && line.children.size() > 1) {
        change(line, built.emplace_back());
      } else if (line.kind == NodeKind::Branch || line.kind == NodeKind::Loop) {
        compound(line, built.emplace_back());
      }
    }
    return built;
  }

  // `let name = value`, or `name = value`.
  [[gnu::noinline]] void named_line(const Node& line, syntax::Statement& out) {
    out.binding = binding(line, true);
    out.span = out.binding.span;
    if (line.find(NodeKind::Name)->first != line.first) {
      out.kind = syntax::StatementKind::Let;
      return;
    }
    const syntax::Name& name = out.binding.name;
    out.target = {
        .kind = syntax::ExprKind::Name, .span = name.span, .mark = name.span, .text = name.text};
    out.value = *std::exchange(out.binding.value, std::nullopt);
  }

  [[gnu::noinline]] void change(const Node& line, syntax::Statement& out) {
    const Token& sign = *line.children[1].first;
    out.span = read_part(line);
    out.target = build_formula(line.children[0], mistakes_);
    out.sign = sign.span;
    if (!sign.is("=")) out.operation = kind_spelt(sign.spelling.substr(0, 1));
    out.value = line.children.size() > 2 ? build_formula(line.children[2], mistakes_)
                                         : error_formula(out.span);
  }

  void compound(const Node& line, syntax::Statement& out) {
    const bool is_loop = line.kind == NodeKind::Loop;
    out.kind = is_loop ? syntax::StatementKind::For : syntax::StatementKind::If;
    out.span = line.span();
    out.clauses = clauses(line);
    if (!is_loop) out.value = formula(line);
    const Node* body = line.find(NodeKind::Block);
    out.body = statements(body);
    if (body == nullptr || body == &line.children.back()) return;
    const Node& rest = line.children.back();
    if (rest.kind == NodeKind::Branch) {
      compound(rest, out.otherwise.emplace_back());
    } else {
      out.otherwise = statements(&rest);
    }
  }

  std::vector<syntax::State> states(const Node* block) {
    std::vector<syntax::State> built;
    if (block == nullptr) return built;
    for (const Node& line : block->children) {
      const std::optional<syntax::Name> name = name_in(line);
      if (name && line.kind == NodeKind::Binding) built.push_back({binding(line, true)});
      if (name && line.kind == NodeKind::StateGroup) {
        built.push_back({{.name = *name, .doc = doc_above(*line.first), .span = line.span()},
                         clauses(line),
                         bindings(&line, true)});
      }
    }
    return built;
  }

  syntax::Sim sim(const Node& node) {
    syntax::Sim built{.name = *name_in(node),
                      .parameters = parameters(node),
                      .start = states(node.find(NodeKind::Start))};
    built.step = statements(node.find(NodeKind::Step));
    built.until = formula(node);
    built.until_options = options(node);
    built.end = bindings(node.find(NodeKind::End), true);
    return built;
  }

  Mistakes& mistakes_;
};

}  // namespace

std::optional<syntax::Declaration> build_declaration(const Node& node, Mistakes& mistakes) {
  if (node.children.empty()) return std::nullopt;
  const size_t mistakes_before = mistakes.count();
  std::optional<What> what = DeclarationBuilder(mistakes).build(node.children[0]);
  if (!what) return std::nullopt;
  const bool broken = node.broken || mistakes.count() != mistakes_before ||
                      has_token(node, [](const Token& token) { return token.flawed; });
  return syntax::Declaration{std::move(*what), doc_above(*node.first), node.span(), broken};
}

}  // namespace tare::parser
