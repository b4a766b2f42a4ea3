#pragma once

#include <string>
#include <string_view>

namespace clcheck {

/// Valid UTF-8 that can neither steer a terminal nor break XML: control characters become their pictures, and invalid
/// bytes and direction overrides become U+FFFD. Tabs and line feeds stay; CR LF becomes LF.
std::string printable(std::string_view text);

/// The same on one line.
std::string printableLine(std::string_view text);

/// Valid UTF-8 of the same length, so that byte columns still hold: each invalid byte becomes ASCII's SUB.
std::string substituteInvalidBytes(std::string text);

/// The terminal columns that a printable line takes.
std::size_t displayWidth(std::string_view line);

/// Counts from 1, with line ends as a compiler sees them. Empty when there is no such line.
std::string_view lineOfText(std::string_view text, unsigned number);

}  // namespace clcheck
