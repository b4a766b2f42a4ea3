#pragma once

#include <string>

namespace clcheck {

/// A name from a symbol table as the source has it: demangled, and without a compiler's suffix such as ".0".
std::string readableSymbol(const std::string& symbol);

}  // namespace clcheck
