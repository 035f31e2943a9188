// The functions of `languages/helpers.txt` that a file uses, in that file's language.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "runtime/analysis/generate/language.h"

namespace tare::generate {

class Helpers {
 public:
  // `dice_type` is what the file calls dice.
  Helpers(const Language& language, std::string dice_type)
      : language_(language), dice_type_(std::move(dice_type)) {}

  // From anywhere but another helper.
  std::string call(const std::string& name, const Pieces& inputs);
  // An entry of the language, which may need code of its own.
  std::string use(const std::string& key, const Pieces& pieces);

  // Of all that was called or used.
  std::string text() const;
  std::string needs() const;
  bool uses_dice() const { return uses_dice_; }

 private:
  friend class HelperTranslator;

  // Gives its name in the language.
  std::string need(const std::string& name);

  const Language& language_;
  std::string dice_type_;
  std::map<size_t, std::string> translated_;  // by their place in the file
  std::set<std::string> needs_;
  bool uses_dice_ = false;
};

}  // namespace tare::generate
