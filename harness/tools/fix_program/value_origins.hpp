#pragma once

#include "diagnose/suspects/lead.hpp"

namespace clcheck::fix {

/// The other lines of the file that set the numbers which a call is given for `part`: variables, their elements, macros
/// and enumerators. It goes by the text alone.
std::vector<Note> originsOfValue(const Location& call, suspects::CallPart part, const std::string& text);

}  // namespace clcheck::fix
