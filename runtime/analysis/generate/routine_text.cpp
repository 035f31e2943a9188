// Writes functions, `let`s and computed columns, with their documentation.
#include <fmt/format.h>

#include "compiler/check/names.h"
#include "runtime/analysis/generate/body.h"
#include "runtime/analysis/generate/sections.h"

namespace tare::generate {
namespace {

constexpr size_t kLongestQuotedFormula = 240;
constexpr size_t kLongestOneLiner = 96;

std::string measure_of(const Type& type) {
  if (leaf_of(type).flavor == Flavor::Percent) return "as a share of 1";
  const std::string measure = type.format().measure;
  return measure.empty() || measure.starts_with("per ") ? measure : "in " + measure;
}

Pieces notes_on(Module& module, const Routine& routine, const Body& body) {
  if (routine.kind == Routine::Kind::Rows) return {};
  if (routine.is_inner) {
    return {fmt::format(
        "`{}` for other formulas, which take it on in base measures and check its result.",
        routine.name)};
  }
  Pieces notes;
  // An example is in Tare's own words.
  for (const std::string_view line : split_lines(routine.doc)) {
    if (!line.starts_with("Example: ") || routine.name.find('.') == std::string::npos)
      notes.emplace_back(line);
  }
  Pieces measures;
  bool varies = false;
  for (size_t at = 0; at < routine.measure_varies.size(); ++at) {
    const std::string measure = measure_of(routine.inputs[at]->type);
    varies = varies || routine.measure_varies[at];
    if (!measure.empty() && !routine.measure_varies[at])
      measures.push_back(fmt::format("`{}` {}", body.input_names()[at], measure));
  }
  if (!measures.empty()) measures = {"Takes " + joined(measures, ", ") + '.'};
  if (routine.kind != Routine::Kind::Function) {
    measures.push_back(measure_note(routine.result));
  } else if (!varies && !measure_of(routine.result).empty()) {
    measures.push_back(fmt::format("Gives its result {}.", measure_of(routine.result)));
  }
  notes.push_back(joined(measures, " "));
  if (!routine.body)
    notes.emplace_back(
        "Fixed: Tare worked this out, and it does not follow changes to params or cells.");
  if (routine.body && routine.body->draws)
    notes.emplace_back(module.language.has("random_note")
                           ? module.language["random_note"]
                           : "`random` gives a number from 0 up to 1.");
  const bool has_lets = routine.kind == Routine::Kind::Function &&
                        !module.model.names->functions[routine.index].syntax->lets.empty();
  const std::string formula = routine.checked->span ? routine.checked->span.one_line() : "";
  if (!formula.empty() && formula.size() <= kLongestQuotedFormula &&
      routine.checked->op != Op::Constant && formula.find('#') == std::string::npos && !has_lets)
    notes.push_back("In the rules: " + formula);
  return notes;
}

// For a language whose types are only in comments.
std::string type_notes(Module& module, const Routine& routine, const Body& body) {
  const Language& language = module.language;
  if (!language.has("parameter_doc") || routine.is_inner || routine.kind == Routine::Kind::Column)
    return {};
  std::string notes;
  for (size_t at = 0; at < routine.inputs.size(); ++at)
    notes += language.fill("parameter_doc",
                           {body.input_names()[at], module.input_type(routine, at, {})}) +
             '\n';
  return notes + language.fill("result_doc", {module.type(routine.result, {})}) + '\n';
}

}  // namespace

void add_to(std::string& section, const std::string& more) {
  if (!more.empty()) section += (section.empty() ? "" : "\n\n") + more;
}

std::string measure_note(const Type& type) {
  std::string note = measure_of(type);
  if (note.empty()) return note;
  note.front() = static_cast<char>(note.front() - 'a' + 'A');
  return note + '.';
}

std::string function_text(Module& module, const std::string& name, const std::string& inputs,
                          const std::string& result, const std::string& body, bool is_private) {
  const Language& language = module.language;
  const char* form =
      is_private && language.has("private_function") ? "private_function" : "function";
  if (name.find('[') != std::string::npos) form = "keyed_function";
  return language.fill(
      form, {name, inputs,
             result.empty() ? result : language.fill_or_keep("result_annotation", {result}), body});
}

std::map<int, std::string> write_routines(Module& module, Sections& sections) {
  const Language& language = module.language;
  std::map<int, std::string> columns;
  for (const Routine* routine : module.program.routines()) {
    const bool is_column = routine->kind == Routine::Kind::Column && !routine->is_inner;
    const bool is_loader = routine->kind == Routine::Kind::Rows;
    const Place place{.table = is_column ? routine->index : -1};
    const Body body(module, *routine, place);
    const std::string doc =
        language.doc(notes_on(module, *routine, body)) + type_notes(module, *routine, body);
    const std::string result = is_loader ? language["void"] : module.type(routine->result, place);
    const std::string name = is_column ? module.table(routine->index).columns[routine->column]
                                       : module.global(module.routine(*routine), {});
    // As a property, where the language has them.
    const auto property = [&](const std::string& form, const std::string& owner) {
      const std::string annotation =
          result.empty() ? result : language.fill_or_keep("result_annotation", {result});
      if (language.has("short_" + form) && !body.only_result().empty()) {
        std::string line =
            language.fill("short_" + form, {name, "", annotation, body.only_result()});
        if (line.size() <= kLongestOneLiner) return line;
      }
      return language.fill(form, {name, "", annotation, body.text(), owner});
    };
    if (is_column) {
      const std::string& owner = module.table(routine->index).row_type;
      if (language.has("columns_are_functions")) {
        add_to(columns[routine->index],
               doc + function_text(module, module.member(module.global(owner, {}), name),
                                   language["self"], result, body.text(), false));
      } else if (language.has("column_declaration")) {
        add_to(columns[routine->index],
               doc + language.fill("column_declaration", {name, "", result}));
        add_to(sections["functions"], property("column", owner));
      } else {
        add_to(columns[routine->index], doc + property("column", owner));
      }
      continue;
    }
    if (!module.is_first_of_its_name(*routine, body.text())) continue;
    const bool is_value =
        routine->kind == Routine::Kind::Let && !routine->is_inner && language.has("value");
    const std::string code = is_value ? property("value", "")
                                      : function_text(module, name, body.inputs(), result,
                                                      body.text(), routine->is_inner);
    const bool is_declared = language.has("function_declaration") && !is_loader;
    if (is_declared)
      add_to(sections["declarations"],
             doc + language.fill("function_declaration", {name, body.inputs(), result}));
    add_to(sections[is_loader ? "listings" : "functions"], is_declared ? code : doc + code);
  }
  return columns;
}

}  // namespace tare::generate
