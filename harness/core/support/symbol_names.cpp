#include "core/support/symbol_names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace clcheck {

std::string readableSymbol(const std::string& symbol) {
    const std::string name = symbol.substr(0, symbol.find_first_of(".@", 1));
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    return demangled ? demangled.get() : name;
}

}  // namespace clcheck
