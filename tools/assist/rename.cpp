// Finds the edits that rename a symbol, or the reason that it cannot be renamed.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grammar/parse.h"
#include "runtime/analysis/init/names.h"
#include "runtime/tables/layout/header.h"
#include "tools/assist/headers.h"
#include "tools/assist/queries.h"
#include "tools/assist/rename_check.h"
#include "tools/assist/site.h"

namespace tare::assist {
namespace {

// Where `word` stands in a cell such as "5 gold per s".
std::vector<size_t> measure_places(std::string_view cell, const std::string& word) {
  std::vector<size_t> places;
  const auto is_in_word = [&](size_t at) {
    return at < cell.size() && (init::is_valid_name(cell.substr(at, 1)) || (cell[at] & 0x80) != 0);
  };
  for (size_t at = cell.find(word, 1); at != cell.npos; at = cell.find(word, at + 1)) {
    if (!is_in_word(at - 1) && !is_in_word(at + word.size())) places.push_back(at);
  }
  return places;
}

class Renamer {
 public:
  Renamer(const Knowledge& knowledge, Span definition)
      : knowledge_(knowledge),
        definition_(definition),
        symbol_(knowledge.index().symbols.at(definition)),
        mentions_(mentions_of(knowledge, definition)) {}

  // Why it cannot have any other name; empty if it can.
  std::string obstacle() const {
    const std::string& old = symbol_.name;
    if (knowledge_.is_library(definition_.source)) {
      return fmt::format("`{}` belongs to the standard library, so it cannot be renamed.", old);
    }
    if (symbol_.kind == SymbolKind::File) return "Rename the file itself, and then its `import`s.";
    if (symbol_.kind == SymbolKind::Unit) {
      return fmt::format(
          "`{}` is a row's key, which text and data files may hold, so change it by hand.", old);
    }
    if (knowledge_.names().incomplete) {
      return "An `import` could not be read, and its file may use this name. Mend it first.";
    }
    for (const Mention& mention : mentions_) {
      const std::string place = mention.span.place();
      if (mention.in_mistake) {
        return fmt::format("`{}` is used in an unfinished line, at {}. Finish it first.", old,
                           place);
      }
      if (knowledge_.is_library(mention.span.source)) {
        return fmt::format("The standard library reads `{}` by that name, at {}.", old, place);
      }
    }
    return symbol_.kind == SymbolKind::Measure ? measure_in_data() : "";
  }

  std::vector<Edit> edits(const std::string& name) const {
    std::vector<Edit> edits;
    const bool keeps_header = must_keep_header(name);
    for (const Mention& mention : mentions_) {
      if (mention.role != SymbolKind::Header || !keeps_header)
        edits.push_back({mention.span, name});
    }
    if (keeps_header) add_from(edits, name);
    if (symbol_.kind == SymbolKind::Measure) add_written_cells(edits, name);
    return edits;
  }

  // A draw's random stream comes from the names of the calls and assignments that lead to it.
  std::string notice() const {
    const bool is_assigned =
        symbol_.kind == SymbolKind::Local && symbol_.binding != nullptr && symbol_.binding->value;
    std::set<const syntax::Declaration*> seen;
    if ((!is_assigned && symbol_.kind != SymbolKind::Function) ||
        !draws(*symbol_.declaration, seen))
      return {};
    return "A sim's luck depends on its names, so `trials` may now sample other runs. The odds are "
           "the same.";
  }

 private:
  bool draws(const syntax::Declaration& declaration,
             std::set<const syntax::Declaration*>& seen) const {
    if (!seen.insert(&declaration).second) return false;
    const Index& index = knowledge_.index();
    return std::ranges::any_of(
        index.mentions.at(declaration.span.source), [&](const Mention& call) {
          if (call.role != SymbolKind::Builtin || call.span.begin < declaration.span.begin ||
              call.span.end > declaration.span.end)
            return false;
          if (!call.definitions.empty())
            return draws(*index.symbols.at(call.definitions[0]).declaration, seen);
          const std::string_view name = call.span.text();
          return name == "chance" || name == "roll" || name == "uniform" || name == "pick";
        });
  }

  // The table of the input column whose type holds this mention of a measure, or null.
  const Table* reading(const Mention& mention, const Column** column) const {
    for (const Table& table : knowledge_.model->tables) {
      for (const Column& one : table.columns) {
        const syntax::Binding* binding = knowledge_.index().symbols.at(one.span).binding;
        if (!one.is_input() || binding == nullptr || !binding->type) continue;
        const Span type = binding->type->span;
        if (type.source != mention.span.source || mention.span.begin < type.begin ||
            mention.span.end > type.end) {
          continue;
        }
        *column = &one;
        return &table;
      }
    }
    return nullptr;
  }

  static bool reads(const Column& column, const std::string& header, size_t at) {
    if (column.position) return *column.position == static_cast<int>(at) + 1;
    return io::loose_name(header) == io::loose_name(column.header.value_or(column.name));
  }

  std::string measure_in_data() const {
    for (const Mention& mention : mentions_) {
      const Column* column = nullptr;
      const Table* table = reading(mention, &column);
      if (table == nullptr || table->origin != Origin::File) continue;
      const std::vector<DataColumn> data = data_columns(knowledge_, *table);
      for (size_t at = 0; at < data.size(); ++at) {
        if (!reads(*column, data[at].header, at)) continue;
        for (const std::string& cell : data[at].cells) {
          if (measure_places(cell, symbol_.name).empty()) continue;
          return fmt::format("`{}` has cells such as `{}`, which would no longer be read.",
                             table->path, cell);
        }
      }
    }
    return {};
  }

  void add_written_cells(std::vector<Edit>& edits, const std::string& name) const {
    for (const Mention& mention : mentions_) {
      const Column* column = nullptr;
      const Table* table = reading(mention, &column);
      if (table == nullptr || table->written == nullptr) continue;
      const std::vector<syntax::Name>& headers = table->written->front().cells;
      for (const syntax::WrittenRow& row : std::span(*table->written).subspan(1)) {
        for (size_t at = 0; at < std::min(headers.size(), row.cells.size()); ++at) {
          if (!reads(*column, headers[at].text, at)) continue;
          const Span cell = row.cells[at].span;
          for (const size_t place : measure_places(cell.text(), symbol_.name)) {
            const auto begin = static_cast<uint32_t>(cell.begin + place);
            const Span word{cell.source, begin, static_cast<uint32_t>(begin + symbol_.name.size())};
            edits.push_back({word, name});
          }
        }
      }
    }
  }

  // A header written in place is renamed too, unless another column could then read otherwise.
  bool must_keep_header(const std::string& name) const {
    if (symbol_.kind != SymbolKind::Column || symbol_.binding == nullptr) return false;
    const syntax::Binding& own = *symbol_.binding;
    if (own.value || find_option(own.options, "from") != nullptr) return false;
    const auto& table = std::get<syntax::Table>(symbol_.declaration->what);
    if (table.path) return true;
    if (table.rows.empty()) return false;
    const syntax::Name* header = written_header(table, own);
    const auto is_like = [&](const std::string& text) {
      const std::string loose = io::loose_name(text);
      return loose == io::loose_name(name) || loose == io::loose_name(symbol_.name);
    };
    const auto is_rival = [&](const syntax::Member& member) {
      if (&member.binding == &own || member.binding.value) return false;
      const syntax::Option* from = find_option(member.binding.options, "from");
      return is_like(from != nullptr ? from->value.text : member.binding.name.text);
    };
    return std::ranges::any_of(table.members, is_rival) ||
           std::ranges::any_of(table.rows.front().cells, [&](const syntax::Name& cell) {
             return &cell != header && is_like(cell.text);
           });
  }

  void add_from(std::vector<Edit>& edits, const std::string& name) const {
    const syntax::Binding& own = *symbol_.binding;
    const std::string from = fmt::format("from: \"{}\"", symbol_.name);
    const auto insert = [&](uint32_t at, std::string text) {
      edits.push_back({{definition_.source, at, at}, std::move(text)});
    };
    if (!own.options.empty()) return insert(own.options.front().name.span.begin, from + ", ");
    const uint32_t end = own.type ? own.type->span.end : own.name.span.end;
    const std::vector<Token>& tokens = knowledge_.tokens(*definition_.source).tokens;
    const auto next =
        std::ranges::find_if(tokens, [&](const Token& one) { return one.span.begin >= end; });
    if (next != tokens.end() && next->is("(")) return insert(next->span.end, from);
    if (own.type) return insert(end, " (" + from + ")");
    std::ranges::find(edits, definition_, &Edit::span)->replacement = name + " (" + from + ")";
  }

  const Knowledge& knowledge_;
  Span definition_;
  const Symbol& symbol_;
  std::vector<Mention> mentions_;
};

// A function's input may be a row of several tables, whose columns must then keep sharing a name.
std::vector<Span> linked_definitions(const Knowledge& knowledge, Span first) {
  std::vector<Span> linked = {first};
  for (size_t at = 0; at < linked.size(); ++at) {
    for (const Mention& mention : mentions_of(knowledge, linked[at])) {
      for (const Span& other : mention.definitions) {
        if (std::ranges::count(linked, other) == 0) linked.push_back(other);
      }
    }
  }
  return linked;
}

std::vector<Edit> all_edits(std::span<const Renamer> renamers, const std::string& name) {
  std::vector<Edit> edits;
  BySpan<bool> seen;
  for (const Renamer& renamer : renamers) {
    for (Edit& edit : renamer.edits(name)) {
      if (seen.emplace(edit.span, true).second) edits.push_back(std::move(edit));
    }
  }
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
  return edits;
}

std::string flaw_in_name(const std::string& name) {
  if (is_reserved_word(name))
    return fmt::format("`{}` is a reserved word, so it cannot be a name.", name);
  if (init::is_valid_name(name)) return {};
  return fmt::format(
      "`{}` cannot be a name: use letters, digits and `_`, and do not start with a digit.", name);
}

}  // namespace

Renaming rename_at(const Knowledge& knowledge, const Source& source, uint32_t offset,
                   const std::optional<std::string>& name) {
  const std::optional<Mention> mention = mention_at(knowledge, source, offset);
  if (!mention) return {kNothingToRename};
  const std::string_view old = mention->span.text();
  const auto refuse = [&](std::string reason) {
    return Renaming{std::move(reason), mention->span};
  };
  if (mention->definitions.empty()) {
    return refuse(
        fmt::format(fmt::runtime(hover_at(knowledge, source, offset)
                                     ? "`{}` is part of the language, so it cannot be renamed."
                                     : "`{}` is not declared in this file or its imports."),
                    old));
  }
  if (!knowledge.index().symbols.contains(mention->definitions.front())) {
    return refuse(fmt::format("`{}` is declared in an unfinished line. Finish it first.", old));
  }
  std::vector<Renamer> renamers;
  const std::vector<Span> definitions = linked_definitions(knowledge, mention->definitions.front());
  for (const Span& definition : definitions) {
    const Renamer& renamer = renamers.emplace_back(knowledge, definition);
    if (std::string reason = renamer.obstacle(); !reason.empty()) return refuse(reason);
  }
  if (!name || *name == definitions.front().text()) return {.span = mention->span};
  if (std::string reason = flaw_in_name(*name); !reason.empty()) return refuse(reason);
  Renaming done{.span = mention->span,
                .edits = all_edits(renamers, *name),
                .notice = renamers.front().notice()};
  if (std::string reason = change_of_meaning(knowledge, definitions.front(), done.edits, *name);
      !reason.empty())
    return refuse(reason);
  for (const Span& other : std::span(definitions).subspan(1)) {
    done.notice +=
        fmt::format("{}The `{}` at {} is renamed too, since one formula may read either.",
                    done.notice.empty() ? "" : " ", other.text(), other.place());
  }
  return done;
}

}  // namespace tare::assist
