// A designer's names in a language's own style, kept apart from its keywords and from each other.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/analysis/generate/language.h"

namespace tare::generate {

// `role` is "type", "global", "member", "local" or the like: an entry `style.ROLE`.
std::string styled(const Language& language, std::string_view name, std::string_view role);
// Whether it is made of ASCII letters, digits and `_`, and starts with no digit.
bool is_plain_name(std::string_view name);

// The names of one scope.
class Names {
 public:
  Names() = default;
  explicit Names(std::set<std::string> reserved) : reserved_(std::move(reserved)) {}

  // The name, with `_` after it if it is reserved, or a number if it is taken.
  std::string take(const std::string& name);
  bool is_free(const std::string& name) const { return !is_reserved(name) && !has(name); }
  bool has(const std::string& name) const { return taken_.contains(name); }
  void reserve(const std::string& name) { reserved_.insert(name); }

  // Takes no name that one of those has or reserves. They must outlive this.
  void avoid(const Names& other) { avoided_.push_back(&other); }

 private:
  bool is_reserved(const std::string& name) const;

  std::set<std::string> reserved_;
  std::set<std::string> taken_;
  std::map<std::string, int> last_numbers_;
  std::vector<const Names*> avoided_;
};

}  // namespace tare::generate
