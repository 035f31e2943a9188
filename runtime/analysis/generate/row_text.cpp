// Writes the code that fills the tables when a game starts.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "runtime/analysis/generate/sections.h"

namespace tare::generate {
namespace {

// Every language limits the size of a function, or is slow to compile a large one.
constexpr size_t kBytesPerFunction = 16'000;

class RowWriter {
 public:
  RowWriter(Module& module, Sections& sections)
      : module_(module),
        language_(module.language),
        data_(module.program.data()),
        sections_(sections) {}

  void write() {
    std::vector<int> waiting;
    for (const int table : module_.program.tables()) {
      if (!data_.is_listed_by_code(table)) waiting.push_back(table);
    }
    while (!waiting.empty()) {
      auto next = std::ranges::find_if(waiting, [&](int table) { return is_ready(table, false); });
      if (next == waiting.end())
        next = std::ranges::find_if(waiting, [&](int table) { return is_ready(table, true); });
      write_table(*next);
      waiting.erase(next);
    }
    add_functions("link_rows", links_);
    write_listings();
    if (!calls_.empty())
      sections_["start"] = language_.fill("start", {joined(calls_, "\n"), module_.name});
  }

 private:
  bool must_wait(ColumnId column) const {
    const Type& leaf = leaf_of(module_.model[column].type);
    return module_.program.uses(column) && leaf.is(TypeKind::Row) && !written_.contains(leaf.table);
  }

  bool is_ready(int table, bool keys_alone) const {
    for (int column = 0; column < std::ssize(module_.model.tables[table].columns); ++column) {
      if (must_wait({table, column}) && (!keys_alone || module_.model[{table, column}].key))
        return false;
    }
    return true;
  }

  std::string statement(const std::string& code) const {
    return language_.fill("statement", {code});
  }

  void write_table(int table) {
    const TableNames& names = module_.table(table);
    const Place place{.is_data = true};
    Pieces lines;
    for (size_t row = 0; row < static_cast<size_t>(data_.row_count(table)); ++row) {
      Cells cells;
      for (int column = 0; column < std::ssize(names.fields); ++column) {
        const ColumnId id{table, column};
        if (!module_.program.uses(id)) continue;
        const Type type = data_.field_type(id);
        const Value& value = data_.cells(id)[row];
        const bool waits = must_wait(id) && !value.is<Missing>() && value != Value(List{});
        const std::string cell = module_.literal(value, type, place);
        if (waits)
          links_.push_back(statement(fmt::format(
              "{} = {}",
              module_.row_member(module_.row_at(table, row + 1, place), names.fields[column]),
              cell)));
        cells.emplace_back(
            column, !waits ? cell
                           : module_.literal(type.is(TypeKind::List) ? Value(List{}) : Value(),
                                             type, place));
      }
      lines.push_back(statement(fmt::format("{}({})", module_.global(names.add, {}),
                                            module_.new_row(table, cells, place))));
    }
    add_functions("load_" + module_.model.tables[table].name, lines);
    written_.insert(table);
  }

  void add_functions(const std::string& words, const Pieces& lines) {
    for (size_t next = 0; next < lines.size();) {
      std::string body = lines[next++];
      while (next < lines.size() && body.size() < kBytesPerFunction) body += '\n' + lines[next++];
      const std::string name = module_.global(module_.new_global(words, true), {});
      add_to(sections_["loaders"], function_text(module_, name, "", language_["void"], body, true));
      calls_.push_back(statement(name + "()"));
    }
  }

  // Each listing comes after those of the tables that it reads.
  void list(const Routine& routine, Pieces& lines) {
    if (!seen_.insert(&routine).second || !routine.body) return;
    const auto visit = [&](const auto& self, const Expr& formula) -> void {
      if (!seen_.insert(&formula).second) return;
      if (const Routine* callee = module_.program.callee(formula)) list(*callee, lines);
      if ((formula.op == Op::Rows || formula.op == Op::Find) && listings_.contains(formula.table))
        list(*listings_[formula.table], lines);
      for (const ExprPtr& part : module_.program.parts(formula)) self(self, *part);
    };
    visit(visit, *routine.body);
    if (routine.kind != Routine::Kind::Rows) return;
    lines.push_back(language_.fill("clear", {module_.global(module_.table(routine.index).name, {}),
                                             module_.rows(routine.index, {})}));
    lines.push_back(statement(module_.call(routine, {}, {})));
  }

  void write_listings() {
    for (const Routine* routine : module_.program.routines()) {
      if (routine->kind == Routine::Kind::Rows) listings_[routine->index] = routine;
    }
    if (listings_.empty()) return;
    Pieces lines;
    for (const auto& [table, routine] : listings_) list(*routine, lines);
    const std::string name = module_.global(module_.new_global("list_generated_rows", false), {});
    add_to(sections_["loaders"], sections_["listings"]);
    add_to(sections_["loaders"],
           language_.doc({"Lists the rows of the generated tables. Call it again after changing "
                          "what they are made from."}) +
               function_text(module_, name, "", language_["void"], joined(lines, "\n"), false));
    calls_.push_back(statement(name + "()"));
  }

  Module& module_;
  const Language& language_;
  Data& data_;
  Sections& sections_;
  std::set<int> written_;
  std::map<int, const Routine*> listings_;
  std::unordered_set<const void*> seen_;
  Pieces links_;
  Pieces calls_;
};

}  // namespace

void write_rows(Module& module, Sections& sections) { RowWriter(module, sections).write(); }

}  // namespace tare::generate
