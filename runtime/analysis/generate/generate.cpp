// Puts a file together from its sections.
#include "runtime/analysis/generate/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "compiler/model/build.h"
#include "runtime/analysis/generate/cases.h"
#include "runtime/analysis/generate/sections.h"
#include "runtime/session/evaluation.h"
#include "support/text/wording.h"

namespace tare::generate {
namespace {

// Its folder would differ from one machine to the next.
std::string rule_file_name(const Model& model) {
  const std::string& path = model.files.front()->source->name();
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string params_text(Module& module) {
  const Language& language = module.language;
  Pieces params;
  for (const int index : module.program.params()) {
    const Definition& param = module.model.params[index];
    const Value value = module.program.data().value_of(build::param(module.model, index));
    const bool is_plain =
        !param.type.optional && !param.type.is(TypeKind::List) && !param.type.is(TypeKind::Choice);
    params.push_back(
        language.doc(
            {joined(Pieces{param.doc, measure_note(param.type),
                           param.fit >= 0 ? "Fitted: Tare found this value from the data." : ""},
                    " ")}) +
        language.fill(!is_plain && language.has("typed_param") ? "typed_param" : "param",
                      {module.field_key(module.param(index)), module.annotation(param.type, {}),
                       module.literal(value, param.type, {.is_data = true})}));
  }
  return params.empty() ? "" : language.fill("params_type", {joined(params, "\n")});
}

std::string choices_text(Module& module) {
  const Language& language = module.language;
  std::string section;
  for (const ChoiceType& choice : module.choices()) {
    Pieces members;
    Pieces texts;
    for (size_t at = 0; at < choice.values.size(); ++at) {
      texts.push_back(language.text(choice.values[at]));
      members.push_back(language.fill_or_keep("choice_entry", {choice.members[at], texts.back()}));
    }
    if (choice.is_used)
      add_to(section, language.fill("choice_type",
                                    {choice.name, joined(members, ", "), joined(texts, "|")}));
    if (!choice.is_listed) continue;
    const List values(choice.values.begin(), choice.values.end());
    add_to(section, language.fill("choice_names", {module.global(choice.list_name, {}),
                                                   module.literal(values, Type::list(Type::text()),
                                                                  {.is_data = true})}));
  }
  return section;
}

std::string code_text(Module& module) {
  const Language& language = module.language;
  Sections sections;
  for (const char* name :
       {"rows", "tables", "functions", "declarations", "loaders", "start", "table_type"})
    sections[name];
  std::string heading =
      fmt::format("Written by `tare generate` from {}. Change the rules, and not this file.",
                  rule_file_name(module.model));
  if (const std::vector<std::string>& left_out = module.program.left_out(); !left_out.empty())
    heading += fmt::format("\nLeft out, as only Tare runs sims: {}.",
                           list_names(left_out, "and", left_out.size()));
  sections["heading"] = language.comment(heading);
  sections["name"] = module.name;
  sections["params"] = params_text(module);
  write_tables(module, write_routines(module, sections), sections);
  write_rows(module, sections);
  sections["choices"] = choices_text(module);
  const std::string helpers = module.helpers.text();
  const bool needs_lie_apart = language["file"].find("${needs}") != std::string::npos;
  sections["needs"] = module.helpers.needs();
  sections["helpers"] =
      helpers.empty()
          ? ""
          : language.fill(
                "helpers_type",
                {joined(Pieces{needs_lie_apart ? "" : sections["needs"], helpers}, "\n\n")});
  sections["dice_type"] = module.helpers.uses_dice() ? language["dice_type"] : "";
  return language.finished(language.fill_parts("file", sections));
}

std::string tests_text(Module& module, const std::vector<Case>& cases, const std::string& path) {
  const Language& language = module.language;
  Sections sections = cases_text(module, cases);
  sections["heading"] =
      language.comment(fmt::format("Written by `tare generate` from {}: answers that Tare worked "
                                   "out, for the generated code to match.",
                                   rule_file_name(module.model)));
  sections["name"] = module.name;
  sections["path"] = language.text(path);
  // TypeScript imports a file by the name that it has once compiled.
  std::string compiled = path.starts_with("../") ? path : "./" + path;
  if (compiled.ends_with("ts")) compiled[compiled.size() - 2] = 'j';
  sections["import_path"] = language.text(compiled);
  return language.finished(language.fill_parts("tests", sections));
}

}  // namespace

Generator::Generator(Evaluation& evaluation, std::span<const std::string> only)
    : evaluation_(evaluation) {
  evaluation.batch([&] { program_ = std::make_unique<Program>(evaluation, only); });
}

Generator::~Generator() = default;

const std::vector<std::string>& Generator::left_out() const { return program_->left_out(); }

Generated Generator::write(const Target& target) {
  Generated generated;
  evaluation_.batch([&] {
    const bool has_tests = !target.path_from_tests.empty();
    if (has_tests && !cases_) cases_ = std::make_unique<std::vector<Case>>(cases_for(*program_));
    std::optional<Module> module;
    std::set<int> apart;
    do {
      if (module) apart = module->apart;
      module.emplace(*program_, Language::named(target.language), target.name, apart);
      generated.code = code_text(*module);
    } while (module->apart != apart);
    if (!has_tests) return;
    generated.tests = tests_text(*module, *cases_, target.path_from_tests);
    generated.cases = cases_->size();
  });
  return generated;
}

}  // namespace tare::generate
