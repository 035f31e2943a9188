// The parser of each syntax. Each gives the root of the builder's document, or throws `Error`.
#pragma once

#include "runtime/tables/tree/builder.h"

namespace tare::io::tree {

Node parse_json(Builder& builder);
// A record with a list of rows for each sheet.
Node parse_castle_db(Builder& builder);
// The objects of a Unity file are elements, named after their classes.
Node parse_yaml(Builder& builder);
Node parse_toml(Builder& builder);
// A record whose one field is the outermost element.
Node parse_xml(Builder& builder);
// The `[resource]` section, with the sub-resources that it uses in their places.
Node parse_godot(Builder& builder);

// What `<?xml ... encoding="..."?>` names.
std::optional<std::string> declared_xml_encoding(const FileBytes& file);

// The names that the numbers in a CastleDB column stand for; none unless it is an enumeration.
std::vector<std::string_view> castle_db_choices(const Node& column);

}  // namespace tare::io::tree
