// One generated file: what everything in it is called, and how its types and values are written.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "runtime/analysis/generate/helpers.h"
#include "runtime/analysis/generate/names.h"
#include "runtime/analysis/generate/program.h"
#include "runtime/analysis/generate/shapes.h"

namespace tare::generate {

// Where code stands, which decides what it can name without saying whose it is.
struct Place {
  int table = -1;           // inside the type of its rows
  bool is_outside = false;  // in another file
  bool is_data = false;     // among cells, whose types are known
};

// A `one of`.
struct ChoiceType {
  std::vector<std::string> values;
  std::string name;
  Pieces members;
  std::string list_name;  // of the list of its values as text
  bool is_used = false;
  bool is_listed = false;
};

struct TableNames {
  std::string name;
  std::string row_type;
  std::string add;
  std::string make;  // where a row is not made by its type
  std::string position;
  Pieces columns;
  Pieces fields;  // the same, but for what overrides a formula
  Names members;
};

// The cells of a new row, by column.
using Cells = std::vector<std::pair<int, std::string>>;

class Module {
 public:
  // The routines of one `fn` that take rows of different tables share its name, unless it is among
  // those that are `kept_apart`.
  Module(Program& of, const Language& in, const std::string& called, std::set<int> kept_apart);

  Program& program;
  const Model& model;
  const Language& language;
  const std::string name;
  Helpers helpers;
  // Grows where two routines of one name turn out to differ, and the language has no overloads.
  std::set<int> apart;

  const TableNames& table(int index) const { return tables_.at(index); }
  const std::string& param(int index) const { return params_.at(index); }
  const std::string& routine(const Routine& one) const { return routines_.at(&one); }
  const std::vector<ChoiceType>& choices() const { return choices_; }
  std::string new_global(const std::string& words, bool is_private);
  // Whether to write it: not if it is the same function as one that has been.
  bool is_first_of_its_name(const Routine& one, const std::string& body);
  // For the inputs and the other names of one function.
  Names locals(Place place) const;

  // How to refer to these from that place.
  std::string global(const std::string& declared, Place place) const;
  std::string member(const std::string& owner, const std::string& declared) const;
  // As it stands before `=` where a table of values is written out.
  std::string field_key(const std::string& declared) const;
  std::string row_member(const std::string& row, const std::string& declared) const;
  std::string rows(int index, Place place) const;
  std::string call(const Routine& one, const Pieces& inputs, Place place) const;
  std::string read_column(const Routine& column, const std::string& row, Place place) const;
  std::string choice_names(const Type& of, Place place);

  // Empty where the language cannot say it.
  std::string type(const Type& of, Place place);
  // That of an input, in all the routines that share this one's function.
  std::string input_type(const Routine& one, size_t at, Place place);
  // The type as it follows or comes before a name.
  std::string annotation(const Type& of, Place place);
  // The language's entry for that kind of value, or else the first piece.
  std::string for_kind(std::string_view key, const Type& of, const Pieces& pieces) const;
  std::string none(const Type& of) const {
    return language[language.key_for("none", kind_name(of))];
  }
  std::string present(const std::string& value, const Type& of) const;

  // literals.cpp. Values are as `Data` gives them.
  std::string literal(const Value& value, const Type& of, Place place);
  std::string text(std::string_view value) const {
    return language.fill_or_keep("text", {language.text(value)});
  }
  // What a function gives back once it has met a fault, where nothing can be thrown.
  std::string stand_in(const Type& of, Place place);
  std::string new_row(int index, const Cells& cells, Place place);
  std::string row_at(int index, size_t position, Place place);
  // A part of a key, as its table's index takes it.
  std::string index_key(const std::string& value, const Type& of, bool is_whole);
  std::vector<Type> key_types(int index) const;
  // The row, or none.
  std::string find(int index, const Pieces& keys, Place place) const;
  // All the keys, where the language's index takes them as one.
  std::string key_tuple(const Pieces& keys) const;

 private:
  std::string take_member(Names& names, const std::string& words, std::string_view role) const;
  Names member_names() const;
  void name_table(int index);
  void name_routines();
  ChoiceType& choice(const Type& leaf, const std::string& words = "choice",
                     const std::string& owner = {});
  void name_choice(const Type& of, const std::string& words, const std::string& owner);
  std::string dice_literal(const Dice& dice, Place place);

  Names reserved_;
  Names globals_;
  std::set<std::string> private_;
  std::map<int, TableNames> tables_;
  std::map<int, std::string> params_;
  std::map<const Routine*, std::string> routines_;
  std::map<std::string, std::string> bodies_;
  std::vector<ChoiceType> choices_;
  std::vector<int> standing_in_;
};

}  // namespace tare::generate
