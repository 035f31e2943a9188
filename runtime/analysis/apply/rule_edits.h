// Changes to the rule files themselves: their params, rows in place and `unit`s.
#pragma once

#include <map>

#include "compiler/model/model.h"
#include "runtime/analysis/apply/drafts.h"

namespace tare::apply {

class RuleEdits {
 public:
  explicit RuleEdits(const Model& model);

  // Each gives the value's place. They throw `Error` rather than overwrite a formula.
  std::string set_param(const Definition& param, const Value& stored, io::CellEdit& edit);
  std::string set_unit(const Table& table, size_t unit, const Column& column, const Value& stored,
                       io::CellEdit& edit);
  std::string set_written_cell(const Table& table, const io::CellEdit& edit);

  // Throws `Error` if a file is not as it was when the rules were loaded.
  void write(Drafts& drafts);

 private:
  using Position = std::pair<const Source*, uint32_t>;

  const syntax::Declaration& declaration_named_at(Span name) const;
  void replace(Span span, std::string text);
  std::string set_binding(const syntax::Binding& binding, const Type& type, const Value& stored,
                          io::CellEdit& edit);
  void add_members(const syntax::Declaration& unit, const std::vector<std::string>& members);
  void write_rows(const Table& table, const std::map<io::Address, std::string>& cells);

  const Model& model_;
  std::map<Position, const syntax::Declaration*> declarations_;
  std::map<const syntax::Declaration*, std::vector<std::string>> new_members_;
  std::map<const Table*, std::map<io::Address, std::string>> new_cells_;
  std::map<const Source*, io::Splices> splices_;
};

}  // namespace tare::apply
