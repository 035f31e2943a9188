// Adds to records the fields that they left out, laid out as their others are.
#pragma once

#include <map>

#include "runtime/tables/edit/cell_edit.h"
#include "runtime/tables/tree/paths.h"

namespace tare::io::tree {

class NewFields {
 public:
  explicit NewFields(const Document& document);

  // `value` is spelled already. Throws `Error` if the path cannot be made.
  void add(const Spot& record, std::string_view path, std::string value, const CellEdit& edit);
  void write(Splices& splices) const;

 private:
  // One with fields of its own has no value.
  struct NewField {
    std::string name;
    std::string value;
    std::vector<NewField> fields;
  };
  struct Host {
    Node record;
    std::vector<NewField> fields;
  };

  size_t offset(const char* position) const { return position - text_.data(); }
  std::string one_line(const NewField& field, std::string_view equals) const;
  std::string xml_element(const NewField& field) const;
  static std::string xml_attribute(const NewField& field);
  bool is_attribute(const NewField& field) const;
  void write_in_braces(const Host& host, Splices& splices) const;
  void write_lines(const Host& host, Splices& splices) const;
  void write_xml(const Host& host, Splices& splices) const;

  const Document& document_;
  std::string_view text_;
  // How the file spells each name, by its loose form.
  std::multimap<std::string_view, std::string_view> names_;
  // By where the record's text starts.
  std::map<std::pair<const char*, const Node*>, Host> hosts_;
};

}  // namespace tare::io::tree
