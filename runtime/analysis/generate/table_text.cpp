// Declares each table: the type of its rows, its index, and the function that adds a row.
#include <fmt/format.h>

#include "runtime/analysis/generate/sections.h"

namespace tare::generate {
namespace {

std::string fixed_note(const Model& model, ColumnId column) {
  return fmt::format(
      "Fixed: it {}, so Tare worked it out, and it does not follow changes to params or cells.",
      model[column].cycle >= 0 ? "reads itself in other rows" : "needs a sim or an equilibrium");
}

// The fields of one type of row.
class Fields {
 public:
  Fields(Module& module, int table) : module_(module), language_(module.language), table_(table) {
    Data& data = module.program.data();
    const TableNames& names = module.table(table);
    for (int index = 0; index < std::ssize(names.fields); ++index) {
      const ColumnId id{table, index};
      if (!module.program.uses(id)) continue;
      const Column& column = module.model[id];
      const Holding holding = data.holding(id);
      const Type type = data.field_type(id);
      const Pieces notes = {
          holding == Holding::Computed
              ? fmt::format("If set, `{}` is this, and not its formula.", names.columns[index])
              : column.doc,
          measure_note(type), holding == Holding::Fixed ? fixed_note(module.model, id) : ""};
      // A reference may be filled in once its row is there.
      add(names.fields[index], type, notes,
          type.optional && language_.has("optional_fields_have_values") ? module.none(type) : "",
          type.optional || (leaf_of(type).is(TypeKind::Row) && !column.key));
    }
    if (module.program.uses_position(table))
      add(names.position, Type::number(),
          {"Its place in its table, from 1, once it has been added."}, language_["nan"], true);
  }

  std::string declarations;
  Pieces docs;
  Pieces required;
  Pieces optional;

 private:
  void add(const std::string& name, const Type& type, const Pieces& notes, const std::string& value,
           bool may_be_left_out) {
    const Place place{.table = table_};
    (may_be_left_out ? optional : required).push_back(language_.text(name));
    std::string doc;
    if (language_.has("field_doc")) {
      const std::string note = language_.comment(joined(notes, " "));
      Pieces words;
      for (const std::string_view line : split_lines(note))
        words.emplace_back(line.substr(std::min(line.find_first_not_of("- "), line.size())));
      docs.push_back(
          language_.fill("field_doc", {name, module_.type(type, place), joined(words, " ")}));
      if (value.empty()) return;
    } else {
      doc = language_.doc({joined(notes, " ")});
    }
    const std::string owned =
        module_.member(module_.global(module_.table(table_).row_type, {}), name);
    if (!declarations.empty()) declarations += '\n';
    declarations += doc + language_.fill(value.empty() ? "field" : "field_with_value",
                                         {name, module_.annotation(type, place), value, owned});
  }

  Module& module_;
  const Language& language_;
  int table_;
};

std::string index_type(Module& module, int table) {
  const Language& language = module.language;
  const std::vector<Type> keys = module.key_types(table);
  if (language.has("key_tuple")) {
    Pieces types;
    for (const Type& key : keys) types.push_back(module.type(key, {}));
    return types.size() == 1 ? types.front()
                             : language.fill("key_tuple_type", {joined(types, ", ")});
  }
  std::string nested = module.table(table).row_type;
  for (size_t at = keys.size(); at-- > 0 && language.has("index_type");)
    nested = language.fill("index_type", {module.for_kind("key_type", keys[at], {}), nested});
  return nested;
}

std::string key_in_row(Module& module, const Expr& key) {
  if (key.op == Op::Variable) return "row";
  const TableNames& names = module.table(key[0].type.table);
  return module.row_member(
      key_in_row(module, key[0]),
      key.op == Op::Position ? names.position : names.fields[static_cast<size_t>(key.index)]);
}

std::string adding(Module& module, int table) {
  const Language& language = module.language;
  const TableNames& names = module.table(table);
  const std::string rows = module.rows(table, {});
  Pieces lines;
  if (module.program.uses_position(table)) {
    lines.push_back(language.fill(
        "statement", {fmt::format("{} = {} + {}", module.row_member("row", names.position),
                                  language.fill("size", {rows}), language.number(1))}));
  }
  Pieces keys;
  for (const ExprPtr& key : index_keys(module.model, module.model.tables[table].self))
    keys.push_back(module.index_key(key_in_row(module, *key), key->type,
                                    key->op == Op::Position || key->type.flavor == Flavor::Int));
  std::string index = module.global(names.name, {});
  if (language.has("key_tuple")) keys = {module.key_tuple(keys)};
  std::string within = index;
  for (size_t at = 0; at + 1 < keys.size(); ++at)
    within = module.helpers.use("new_step", {within, keys[at]});
  lines.push_back(language.fill("insert", {within, keys.back(), "row", rows}));
  return language.doc({fmt::format(
             "Adds a row with a new key to `{}`, where totals and look-ups will see it.",
             names.name)}) +
         language.fill("add_row",
                       {module.global(names.add, {}), names.row_type, index, joined(lines, "\n")});
}

std::string table_note(Module& module, int index) {
  const Table& table = module.model.tables[index];
  Pieces keys;
  for (const int key : table.keys)
    keys.push_back(fmt::format("{}`{}`",
                               table.columns[key].type.is(TypeKind::Row) ? "the key of " : "",
                               module.table(index).fields[key]));
  return fmt::format("Its rows by {}.",
                     goes_by_position(table) ? "their place, from 1" : joined(keys, ", then "));
}

}  // namespace

void write_tables(Module& module, const std::map<int, std::string>& columns, Sections& sections) {
  const Language& language = module.language;
  Pieces row_lists;
  Pieces row_declarations;
  for (const int index : module.program.tables()) {
    const Table& table = module.model.tables[index];
    const TableNames& names = module.table(index);
    Fields fields(module, index);
    if (columns.contains(index)) add_to(fields.declarations, columns.at(index));
    const auto choice_of = [](const Pieces& cells) {
      return cells.empty() ? "never" : joined(cells, " | ");
    };
    add_to(sections["rows"],
           language.doc({fmt::format("A row of `{}`.", names.name)}) +
               module.helpers.use("row_type",
                                  {names.row_type, fields.declarations, choice_of(fields.required),
                                   choice_of(fields.optional), joined(fields.docs, "\n"),
                                   module.global(names.row_type, {}), names.make}));
    add_to(sections["tables"],
           language.doc({table.doc, table_note(module, index)}) +
               language.fill("table", {module.global(names.name, {}), names.row_type,
                                       index_type(module, index)}));
    add_to(sections["loaders"], adding(module, index));
    if (language.has("row_declaration"))
      row_declarations.push_back(language.fill("row_declaration", {names.row_type}));
    if (language.has("rows_entry"))
      row_lists.push_back(
          language.fill("rows_entry", {module.field_key(names.name), names.row_type}));
  }
  sections["row_declarations"] = joined(row_declarations, "\n");
  if (!row_lists.empty())
    add_to(sections["tables"], language.fill("rows_type", {joined(row_lists, "\n")}));
  if (!module.program.tables().empty() && language.has("table_type"))
    sections["table_type"] = language["table_type"];
}

}  // namespace tare::generate
