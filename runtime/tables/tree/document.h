// A file of records, such as JSON or XML, as a tree that keeps values as they were written, and
// where each one is.
#pragma once

#include <algorithm>
#include <deque>
#include <memory_resource>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "runtime/tables/table_spec.h"
#include "support/platform/file_bytes.h"

namespace tare::io::tree {

enum class Syntax : uint8_t { Json, JsonLines, CastleDb, Yaml, Toml, Xml, Godot };

// A field's name, and the form of it that headers are matched by.
using Name = std::pair<const std::string, std::string>;

inline constexpr std::string_view kValueField = "$value";

struct Node {
  enum Kind : uint8_t { Null, Bool, Number, Text, Array, Object };
  enum Role : uint8_t {
    Plain,
    // An XML element or an object of a Unity file, of which there might have been several.
    Element,
    // The list that several elements of one name make.
    Repeats,
    Attribute,
    // The text of an element that has fields too.
    OwnText,
    // A CastleDB enumeration: `written` is a number, and `text` the name that it stands for.
    Choice,
    // An alias or a reference, which is all that `written` covers. Its items lie elsewhere.
    Alias,
    // A field that YAML's `<<` brought from another record.
    Merged,
  };

  Kind kind = Null;
  Role role = Plain;
  uint32_t line = 1;
  const Name* name = nullptr;   // of an object's member
  std::string_view text;        // of a plain value, without quotes and escapes
  std::span<const Node> items;  // a name may be repeated
  std::string_view written;     // the stretch of `Document::text` that is the whole value

  bool nested() const { return kind == Array || kind == Object; }
  bool is_object() const { return kind == Object; }
  bool holds_only_objects() const { return std::ranges::all_of(items, &Node::is_object); }
  // `<unit/>` may be a record without fields as well as a blank.
  bool is_record() const { return is_object() || (role == Element && text.empty()); }
  // The `12` of `<hit type="fire">12</hit>`. Any other node is its own value.
  const Node& own_value() const {
    return !items.empty() && items.back().role == OwnText ? items.back() : *this;
  }
  // The first with exactly that name, or null.
  const Node* field(std::string_view wanted) const;
};

struct Document {
  // The values of JSON Lines, or the documents of a YAML file that has several, become one array.
  // Throws `Error` if the file does not follow the syntax.
  Document(FileBytes& file, const TableSpec& spec, Syntax written_in);
  // Without a text or a root, for values that are parsed a few at a time into `room`.
  Document(Syntax written_in, std::span<std::byte> room)
      : syntax(written_in), memory(room.data(), room.size()) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  Syntax syntax;
  std::string name;                     // what comes before the `:` of a place
  std::string title;                    // how a sentence refers to it
  std::optional<std::string> encoding;  // as `encoding:` or the file's own first line names it
  std::string text;  // decoded; its strings may still hold bytes that are not UTF-8
  // Holds the nodes, and the strings that had escapes.
  std::pmr::monotonic_buffer_resource memory;
  std::deque<Name> names;  // each one once
  Node root;

  bool from_unity = false;
  // The names of the elements that are repeated somewhere, and the loose names of attributes.
  std::unordered_set<const Name*> repeated;
  std::set<std::string> attributes;
  // CastleDB's list of columns for each record, by where the record starts.
  std::unordered_map<const char*, const Node*> columns_of_record;
};

}  // namespace tare::io::tree
