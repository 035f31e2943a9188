// The types of checked formulas.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/model/measure.h"
#include "support/values/value.h"

namespace tare {

enum class TypeKind : uint8_t {
  Error,  // a mistake that was already reported
  None,   // the literal `none`, and the items of `[]`
  Number,
  Bool,
  Text,
  Choice,
  Dice,
  Row,
  List,
  Record,
  // A word that no formula can show: where a sim keeps what changes in its groups, or where one
  // member's fields lie in that.
  Address,
};

// What else is known of a number.
enum class Flavor : uint8_t {
  Plain,
  Int,
  Percent,
  AnyMeasure,  // `0` and `inf`
};

// A list of a sim's runs, or of something about each. It is never stored: it is gone through anew
// wherever it is read, even when a column or a `let` names it.
enum class Runs : uint8_t { None, Sampled, Exact };

struct Type {
  TypeKind kind = TypeKind::Error;
  bool optional = false;

  // Number and Dice. A number is held in base measures, and `size` only says how it is shown. Dice
  // cannot be scaled, so they are held in units of `size`.
  Flavor flavor = Flavor::Plain;
  Measure measure;
  std::string declared_measure;
  Ratio size;
  std::optional<int> decimals;

  // Text: some of its values came from a `one of`, whose order it does not keep.
  bool lost_order = false;

  // Choice: its values. Record: the names of its fields. Row: the name of its table.
  std::shared_ptr<const std::vector<std::string>> names;
  int table = -1;
  // List: its item. Record: its fields.
  std::shared_ptr<const std::vector<Type>> parts;
  Runs runs = Runs::None;

  static Type of(TypeKind kind);
  static Type number(Measure measure = {}, Flavor flavor = Flavor::Plain);
  static Type boolean() { return of(TypeKind::Bool); }
  static Type text() { return of(TypeKind::Text); }
  static Type choice(std::vector<std::string> values);
  static Type row(int table, std::string name);
  static Type list(Type item);
  static Type record(std::vector<std::string> names, std::vector<Type> fields);
  // A member of a group is a record of its fixed fields, its position and its address. The address
  // has the names and types of the changing fields, and after those names the group's own.
  static Type member(std::string group, const Type& fixed, const Type& changing);

  bool is(TypeKind other) const { return kind == other; }
  bool is_error() const { return kind == TypeKind::Error; }
  bool is_textual() const { return is(TypeKind::Text) || is(TypeKind::Choice); }
  bool is_member() const {
    return is(TypeKind::Record) && !parts->empty() && parts->back().is(TypeKind::Address) &&
           parts->back().names;
  }
  // Of a member.
  int fixed_fields() const { return static_cast<int>(parts->size()) - 2; }
  const Type& address() const { return parts->back(); }
  const std::string& group_name() const { return address().names->back(); }
  const Type& item() const { return parts->front(); }

  Type or_missing(bool may_be_missing = true) const;
  Type never_missing() const;
  // The type of something worked out from this: the same values, shown in base measures.
  Type derived() const;
  // The type that a name takes when it declares none.
  Type settled() const;

  // As it would be declared: "gold per hp", "list of text?".
  std::string spelling() const;
  // For a sentence: "a number in `gold`", "true or false".
  std::string description() const;
  Format format() const;
};

// How many words a value takes, with the one for its being missing.
int word_count(const Type& type);

// Whether values of the two are held alike, and mean the same when they are.
bool same_values(const Type& a, const Type& b);

}  // namespace tare
