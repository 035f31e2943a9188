// Puts symbols into words, for a hover and for the outline.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/types.h"
#include "support/text/wording.h"
#include "tools/assist/glossary.h"
#include "tools/assist/queries.h"
#include "tools/assist/site.h"

namespace tare::assist {
namespace {

// "gold", "hp or gold"; empty if it is not known.
std::string type_text(const Symbol& symbol) {
  if (symbol.binding != nullptr && symbol.binding->type &&
      symbol.binding->type->kind != syntax::TypeKind::Error) {
    return symbol.binding->type->span.one_line();
  }
  std::string text;
  for (const Type& type : symbol.types) {
    const bool is_run = check::innermost(type).is(TypeKind::Record);
    text += (text.empty() ? "" : " or ") + (is_run ? type.description() : type.spelling());
  }
  return text;
}

std::string inputs_text(const std::vector<syntax::Binding>& inputs) {
  std::string text;
  for (const syntax::Binding& input : inputs) {
    text += (text.empty() ? "" : ", ") + input.name.text;
    if (input.type) text += ": " + input.type->span.one_line();
  }
  return "(" + text + ")";
}

std::string measure_sentence(const Symbol& symbol) {
  if (symbol.types.size() != 1) return {};
  const Type& type = check::innermost(symbol.types.front());
  if (!type.is(TypeKind::Number) && !type.is(TypeKind::Dice)) return {};
  if (type.measure.is_plain()) return type.flavor == Flavor::Plain ? "It has no measure." : "";
  const std::string base = type.measure.spelling();
  if (type.declared_measure.empty() || type.declared_measure == base) {
    return fmt::format("Measured in `{}`.", base);
  }
  return fmt::format("Measured in `{}`, a measure of `{}`.", type.declared_measure, base);
}

std::optional<Hover> taught(const Mention& mention) {
  const std::string word(mention.span.text());
  const auto lesson = [&](SymbolKind kind, std::string_view example, std::string_view doc) {
    return Hover{mention.span, kind, word, {}, std::string(example), {}, std::string(doc)};
  };
  if (mention.role == SymbolKind::Option) {
    for (const OptionHelp& option : option_help()) {
      if (option.name != word || !option.belongs_to(mention.owner)) continue;
      return lesson(SymbolKind::Option, option.example, option.description);
    }
  } else if (mention.role == SymbolKind::Builtin) {
    for (const BuiltinHelp& builtin : builtin_help()) {
      if (builtin.name == word) return lesson(mention.role, builtin.signature, builtin.description);
    }
  } else if (mention.role != SymbolKind::Unit) {
    for (const WordHelp& help : word_help()) {
      if (help.word != word && help.word != word + " of") continue;
      return lesson(help.kind(), help.example, help.description);
    }
  }
  return std::nullopt;
}

OutlineItem outline_item(const Knowledge& knowledge, const Symbol& symbol, Span name, Span whole) {
  const bool is_call = symbol.kind == SymbolKind::Function || symbol.kind == SymbolKind::Sim;
  return {symbol.name.empty() ? std::string(name.text()) : symbol.name,
          symbol.kind,
          is_call ? signature_of(knowledge, symbol) : type_text(symbol),
          {name.source, std::min(whole.begin, name.begin), std::max(whole.end, name.end)},
          name};
}

// For a declaration that declares no name.
std::optional<OutlineItem> titled_item(const syntax::Declaration& declaration) {
  const Span whole = declaration.span;
  if (const auto* check = std::get_if<syntax::Check>(&declaration.what)) {
    return OutlineItem{check->name.text.empty() ? "\"\"" : check->name.text, SymbolKind::Check,
                       check->warn ? "warn" : "check", whole, check->name.span};
  }
  if (const auto* fit = std::get_if<syntax::Fit>(&declaration.what); fit && !fit->params.empty()) {
    const Span params = fit->params.front().span.through(fit->params.back().span);
    return OutlineItem{params.one_line(), SymbolKind::Fit, "fit", whole, params};
  }
  if (const auto* scenario = std::get_if<syntax::Scenario>(&declaration.what))
    return OutlineItem{scenario->name.text, SymbolKind::Scenario, "scenario", whole,
                       scenario->name.span};
  const auto* show = std::get_if<syntax::Show>(&declaration.what);
  if (show == nullptr || show->subject.kind == syntax::ExprKind::Error) return std::nullopt;
  return OutlineItem{show->subject.span.one_line(), SymbolKind::Show, show->plot ? "plot" : "show",
                     whole, show->subject.span};
}

}  // namespace

std::string signature_of(const Knowledge& knowledge, const Symbol& symbol) {
  const std::string type = type_text(symbol);
  std::string typed = type.empty() ? symbol.name : symbol.name + ": " + type;
  if (symbol.declaration == nullptr) {
    return symbol.kind == SymbolKind::File ? fmt::format("import \"{}\"", symbol.name)
                                           : "import " + symbol.name;
  }
  const auto& what = symbol.declaration->what;
  if (symbol.binding != nullptr && !symbol.binding->options.empty()) {
    const syntax::Options& options = symbol.binding->options;
    if (std::ranges::none_of(
            options, [](const auto& one) { return one.value.kind == syntax::ExprKind::Error; })) {
      typed += " (" + options.front().name.span.through(options.back().value.span).one_line() + ")";
    }
  }
  switch (symbol.kind) {
    case SymbolKind::Let:
      return "let " + typed;
    case SymbolKind::Param:
      return "param " + typed;
    case SymbolKind::Measure:
      return symbol.declaration->span.one_line();
    case SymbolKind::Function: {
      const auto& function = std::get<syntax::Function>(what);
      return "fn " + symbol.name + inputs_text(function.parameters) +
             (function.result ? " -> " + function.result->span.one_line() : "");
    }
    case SymbolKind::Sim:
      return "sim " + symbol.name + inputs_text(std::get<syntax::Sim>(what).parameters);
    case SymbolKind::Table: {
      const auto& path = std::get<syntax::Table>(what).path;
      return "table " + symbol.name + (path ? " from " + path->span.one_line() : "");
    }
    case SymbolKind::Unit: {
      const auto& unit = std::get<syntax::Unit>(what);
      return fmt::format("unit {} in {}", unit.name.span.text(), unit.table.text);
    }
    case SymbolKind::Column:
      return symbol.table < 0 ? typed : knowledge.model->tables[symbol.table].name + "." + typed;
    default:
      return typed;
  }
}

std::optional<Hover> hover_at(const Knowledge& knowledge, const Source& source, uint32_t offset) {
  const std::optional<Mention> mention = mention_at(knowledge, source, offset);
  if (!mention) return std::nullopt;
  if (mention->definitions.empty()) return taught(*mention);
  const auto& symbols = knowledge.index().symbols;
  const auto found = symbols.find(mention->definitions.front());
  if (found == symbols.end()) return std::nullopt;
  const Symbol& symbol = found->second;
  Hover hover{mention->span,
              symbol.kind,
              symbol.name,
              {},
              signature_of(knowledge, symbol),
              measure_sentence(symbol),
              symbol.doc};
  if (mention->definitions.size() > 1) {
    // It has no single value to show.
    hover = {mention->span, SymbolKind::Local, symbol.name, {}, hover.signature};
    for (const Span& other : std::span(mention->definitions).subspan(1)) {
      hover.signature += "\n" + signature_of(knowledge, symbols.at(other));
    }
  } else if (symbol.table >= 0) {
    const Table& table = knowledge.model->tables[symbol.table];
    if (symbol.kind != SymbolKind::Table) {
      hover.table = table.name;
    } else if (!table.columns.empty()) {
      hover.doc += fmt::format("{}It has {}.", hover.doc.empty() ? "" : "\n\n",
                               list_names(table.column_names()));
    }
  }
  return hover;
}

std::vector<OutlineItem> outline_of(const Knowledge& knowledge, const syntax::File& file) {
  const Index& index = knowledge.index();
  std::map<const syntax::Declaration*, OutlineItem> named;
  for (const Mention& mention : index.mentions.at(file.source.get())) {
    if (mention.definitions != std::vector{mention.span}) continue;
    const Symbol& symbol = index.symbols.at(mention.span);
    const bool is_state = symbol.binding != nullptr && symbol.binding->value &&
                          std::holds_alternative<syntax::Sim>(symbol.declaration->what);
    if (symbol.kind != SymbolKind::Column && symbol.kind != SymbolKind::Local) {
      named[symbol.declaration] =
          outline_item(knowledge, symbol, mention.span, symbol.declaration->span);
    } else if (named.contains(symbol.declaration) &&
               (symbol.kind == SymbolKind::Column || is_state)) {
      named[symbol.declaration].children.push_back(
          outline_item(knowledge, symbol, mention.span,
                       symbol.binding != nullptr ? symbol.binding->span : mention.span));
    }
  }
  std::vector<OutlineItem> items;
  for (const syntax::Declaration& declaration : file.declarations) {
    if (const auto found = named.find(&declaration); found != named.end()) {
      items.push_back(std::move(found->second));
    } else if (auto item = titled_item(declaration)) {
      items.push_back(std::move(*item));
    }
  }
  return items;
}

}  // namespace tare::assist
