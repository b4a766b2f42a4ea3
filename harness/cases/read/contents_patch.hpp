#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/data/element_layout.hpp"
#include "core/data/number.hpp"

namespace clcheck {

struct Node;
class Scope;

/// Numbers that take the place of some in a buffer's contents. Lanes, fields and the padding of rows count too.
using ContentsPatch = std::map<std::size_t, Number>;

/// Where the number with this index lies, in bytes.
std::size_t offsetOfNumber(std::size_t index, const ElementLayout& element);
/// Throws Error for a number that lies outside, or that its type cannot hold.
void applyPatch(const ContentsPatch& patch, const ElementLayout& element, std::vector<std::byte>& bytes);

/// Such as "in[3]=82,76", for each run of neighbours.
std::vector<std::string> patchOptions(const std::string& buffer, const ContentsPatch& patch);
/// Adds one of those. Throws Error.
void parsePatchOption(const std::string& text, std::map<std::string, ContentsPatch>& patches);

/// The key `put`, such as { 3 = [82, 76] }. Throws CaseError.
ContentsPatch readPatch(const Node& table, const Scope& scope);
Node patchNode(const ContentsPatch& patch);

}  // namespace clcheck
