// The queries behind `Analysis`, each in a file of its own.
#pragma once

#include "tools/assist/knowledge.h"

namespace tare::assist {

Completions complete_at(const Knowledge& knowledge, const Source& source, uint32_t offset);

// describe.cpp
std::optional<Hover> hover_at(const Knowledge& knowledge, const Source& source, uint32_t offset);
// Its first line, as Tare, with its type worked out.
std::string signature_of(const Knowledge& knowledge, const Symbol& symbol);
std::vector<OutlineItem> outline_of(const Knowledge& knowledge, const syntax::File& file);

inline constexpr const char* kNothingToRename = "There is no name here to rename.";

// With no name, only says whether it could be done.
Renaming rename_at(const Knowledge& knowledge, const Source& source, uint32_t offset,
                   const std::optional<std::string>& name);

}  // namespace tare::assist
