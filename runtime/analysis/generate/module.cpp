// Names everything in a file, and spells types and references.
#include "runtime/analysis/generate/module.h"

#include <fmt/format.h>

#include <algorithm>

namespace tare::generate {
namespace {

// What sets a function apart from the first that was made of the same `fn`.
std::string difference(const Routine& routine, const Routine& first) {
  Pieces words;
  for (size_t at = 0; at < routine.inputs.size(); ++at) {
    const Expr& input = *routine.inputs[at];
    const Type& usual = first.inputs[at]->type;
    if (shape_of(input.type) == shape_of(usual)) continue;
    if (shape_of(input.type.never_missing()) == shape_of(usual.never_missing())) {
      words.push_back((input.type.optional ? "optional_" : "present_") + input.name);
    } else if (leaf_of(input.type).is(TypeKind::Row)) {
      words.push_back(leaf_of(input.type).names->front());
    } else {
      words.emplace_back(kind_name(input.type));
    }
  }
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words.empty() ? "" : "_for_" + joined(words, "_and_");
}

bool differ_only_in_tables(const Routine& a, const Routine& b) {
  const auto is_alike = [](const ExprPtr& left, const ExprPtr& right) {
    const auto is_row = [](const Type& type) { return type.is(TypeKind::Row) && !type.optional; };
    return (is_row(left->type) && is_row(right->type)) ||
           shape_of(left->type) == shape_of(right->type);
  };
  return a.is_inner == b.is_inner && shape_of(a.result) == shape_of(b.result) &&
         !difference(a, b).empty() && std::ranges::equal(a.inputs, b.inputs, is_alike);
}

std::string dice_name(const Language& language) {
  return language.has("globals_are_members") ? language.fill("qualified", {"Dice", ""}) : "Dice";
}

}  // namespace

Module::Module(Program& of, const Language& in, const std::string& called, std::set<int> kept_apart)

    : program(of),
      model(of.model()),
      language(in),
      name(Names(in.words("reserved")).take(styled(in, called, "module"))),
      helpers(in, dice_name(in)),
      apart(std::move(kept_apart)),
      reserved_(in.words("reserved")),
      globals_(in.words("reserved_globals")) {
  if (!language.has("globals_are_members")) globals_.avoid(reserved_);
  // Elsewhere the name is not in the code.
  if (language["qualified"].find("$2") != std::string::npos) reserved_.reserve(name);
  for (const int index : program.tables())
    tables_[index].name = new_global(model.tables[index].name, false);
  name_routines();
  for (const int index : program.tables()) {
    const std::string& words = model.tables[index].name;
    tables_[index].row_type = globals_.take(styled(language, words + "_row", "type"));
    tables_[index].add = new_global("add_to_" + words, false);
    tables_[index].make = new_global("new_" + words + "_row", false);
  }
  Names params = member_names();
  for (const int index : program.params()) {
    params_[index] = take_member(params, model.params[index].name, "member");
    name_choice(model.params[index].type, model.params[index].name, "param");
  }
  for (const int index : program.tables()) name_table(index);
  for (const Routine* one : program.routines()) {
    for (const ExprPtr& input : one->inputs) name_choice(input->type, input->name, one->name);
    name_choice(one->result, one->name, "value");
  }
}

Names Module::member_names() const {
  Names names(language.words("reserved_members"));
  if (!language.has("members_may_be_keywords")) names.avoid(reserved_);
  return names;
}

std::string Module::take_member(Names& names, const std::string& words,
                                std::string_view role) const {
  std::string kept = words;
  std::ranges::replace(kept, '.', '_');
  return names.take(language.has("any_member") ? kept : styled(language, words, role));
}

std::string Module::new_global(const std::string& words, bool is_private) {
  const bool is_marked = is_private && language.has("private_prefix");
  std::string declared = is_private ? globals_.take((is_marked ? language["private_prefix"] : "") +
                                                    styled(language, words, "global"))
                                    : take_member(globals_, words, "global");
  if (is_private) private_.insert(declared);
  return declared;
}

void Module::name_routines() {
  std::map<int, const Routine*> firsts;
  for (const bool is_inner : {false, true}) {
    for (const Routine* one : program.routines()) {
      if (one->is_inner != is_inner || (one->kind == Routine::Kind::Column && !is_inner)) continue;
      std::string words = one->name;
      if (one->kind == Routine::Kind::Function) {
        const Routine& first = *firsts.emplace(one->index, one).first->second;
        if (!apart.contains(one->index) && differ_only_in_tables(*one, first)) {
          routines_[one] = routines_[&first];
          continue;
        }
        words += difference(*one, first);
      }
      const bool scales =
          is_scaled(one->result) || std::ranges::any_of(one->inputs, [](const ExprPtr& input) {
            return is_scaled(input->type);
          });
      if (one->kind == Routine::Kind::Rows) {
        words = "list_" + words;
      } else if (is_inner) {
        words += scales ? "_in_base_measures" : "_unchecked";
      }
      routines_[one] = new_global(words, is_inner);
    }
  }
}

void Module::name_table(int index) {
  const Table& declared = model.tables[index];
  TableNames& names = tables_[index];
  names.members = member_names();
  names.members.reserve(names.row_type);
  for (const Column& column : declared.columns) {
    names.columns.push_back(take_member(names.members, column.name, "member"));
    name_choice(column.type, column.name, declared.name);
  }
  names.fields = names.columns;
  for (int column = 0; column < std::ssize(declared.columns); ++column) {
    if (declared.columns[column].overridable &&
        program.data().holding({index, column}) == Holding::Computed)
      names.fields[column] =
          take_member(names.members, declared.columns[column].name + "_override", "member");
  }
  names.position = take_member(names.members, "position", "member");
}

void Module::name_choice(const Type& of, const std::string& words, const std::string& owner) {
  if (leaf_of(of).is(TypeKind::Choice)) choice(leaf_of(of), words, owner);
}

ChoiceType& Module::choice(const Type& leaf, const std::string& words, const std::string& owner) {
  const auto known = std::ranges::find(choices_, *leaf.names, &ChoiceType::values);
  if (known != choices_.end()) return *known;
  const std::string alone = styled(language, words, "type");
  ChoiceType added{*leaf.names, globals_.take(globals_.is_free(alone)
                                                  ? alone
                                                  : styled(language, owner + '_' + words, "type"))};
  Names members = member_names();
  for (const std::string& value : added.values)
    added.members.push_back(members.take(styled(language, value, "choice")));
  added.list_name = new_global(words + "_names", true);
  return choices_.emplace_back(std::move(added));
}

bool Module::is_first_of_its_name(const Routine& one, const std::string& body) {
  const auto [first, is_first] = bodies_.emplace(routine(one), body);
  if (is_first || language.has("has_overloads")) return true;
  if (first->second != body) apart.insert(one.index);
  return false;
}

std::string Module::input_type(const Routine& one, size_t at, Place place) {
  Pieces types = {type(one.inputs[at]->type, place)};
  for (const Routine* other : program.routines()) {
    if (one.kind != Routine::Kind::Function || other->kind != one.kind ||
        language.has("has_overloads") || routine(*other) != routine(one))
      continue;
    const std::string its = type(other->inputs[at]->type, place);
    if (std::ranges::find(types, its) == types.end()) types.push_back(its);
  }
  return joined(types, " | ");
}

Names Module::locals(Place place) const {
  Names names;
  names.avoid(reserved_);
  if (!language.has("globals_are_members")) names.avoid(globals_);
  if (place.table >= 0 && language.has("own_members_are_bare"))
    names.avoid(table(place.table).members);
  return names;
}

std::string Module::global(const std::string& declared, Place place) const {
  if (language.has("globals_are_members"))
    return member(private_.contains(declared) ? language["private"] : "rules", declared);
  const bool is_hidden = place.table >= 0 && language.has("own_members_are_bare") &&
                         (language.has("rows_qualify") || table(place.table).members.has(declared));
  return place.is_outside || is_hidden ? language.fill("qualified", {declared, name}) : declared;
}

std::string Module::member(const std::string& owner, const std::string& declared) const {
  if (language.has("any_member") &&
      (!is_plain_name(declared) || language.words("keywords").contains(declared)))
    return language.fill("any_member", {owner, language.text(declared)});
  return grouped(owner, Precedence::Term) + '.' + declared;
}

std::string Module::field_key(const std::string& declared) const {
  const std::string key = member("", declared);
  return key.starts_with('.') ? declared : key;
}

std::string Module::row_member(const std::string& row, const std::string& declared) const {
  if (row == language["self"] && language.has("own_members_are_bare")) return declared;
  return language.has("row_member") ? language.fill("row_member", {row, declared})
                                    : member(row, declared);
}

std::string Module::rows(int index, Place place) const {
  const std::string& declared = table(index).name;
  return language.fill("rows", {global(declared, place), member(global("rows", place), declared)});
}

std::string Module::call(const Routine& one, const Pieces& inputs, Place place) const {
  const std::string callee = global(routine(one), place);
  const bool is_value = one.kind == Routine::Kind::Let && !one.is_inner && language.has("value");
  return is_value ? callee : fmt::format("{}({})", callee, joined(inputs, ", "));
}

std::string Module::read_column(const Routine& column, const std::string& row, Place place) const {
  if (column.is_inner) return call(column, {row}, place);
  return row_member(row, table(column.index).columns[column.column]) +
         (language.has("columns_are_called") ? "()" : "");
}

std::string Module::choice_names(const Type& of, Place place) {
  choice(of).is_listed = true;
  return global(choice(of).list_name, place);
}

std::string Module::type(const Type& of, Place place) {
  const std::string key = fmt::format("type.{}", kind_name(of));
  // A type in a comment needs no owner.
  const auto declared = [&](const std::string& own) {
    return language.has("globals_are_members") ? own : global(own, place);
  };
  std::string written;
  if (of.is(TypeKind::List)) {
    written = language.fill(key, {type(of.item(), place)});
  } else if (of.is(TypeKind::Row)) {
    written = language.fill(key, {declared(table(of.table).row_type)});
  } else if (of.is(TypeKind::Choice)) {
    choice(of).is_used = true;
    written = language.has(key) ? language[key] : declared(choice(of).name);
  } else {
    if (of.is(TypeKind::Dice)) helpers.use("dice", {"", "", "", ""});
    written = language.has(key) ? language[key] : declared("Dice");
  }
  return of.optional ? for_kind("optional", of, {written}) : written;
}

std::string Module::annotation(const Type& of, Place place) {
  const std::string written = type(of, place);
  return written.empty() ? written : language.fill_or_keep("annotation", {written});
}

std::string Module::for_kind(std::string_view key, const Type& of, const Pieces& pieces) const {
  return language.fill_or_keep(language.key_for(key, kind_name(of)), pieces);
}

std::string Module::present(const std::string& value, const Type& of) const {
  return language.has("present") ? for_kind("present", of, {value})
                                 : language.compared(value, "!=", none(of));
}

}  // namespace tare::generate
