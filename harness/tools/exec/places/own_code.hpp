#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/exec/places/symbolizer.hpp"

namespace clcheck {

/// What a report shows of a stack.
struct OwnCallers {
    Caller call;                  ///< The innermost that is the program's own; with a line if any of those has one.
    std::string library;          ///< Such as "`gemm` of libblas.so", when the call goes through code without lines.
    std::vector<Caller> callers;  ///< The program's own that lead to `call`.
};

/// No report shows their frames, and the C library's debug information takes 0.1 s to unpack.
host::Stack withoutRuntimeLibraries(host::Stack stack);

/// Leaves out the frames of the bindings and of the system.
OwnCallers ownCallersAmong(const std::vector<Caller>& callers);

/// A header of the system or of the bindings.
bool isForeignSource(const std::string& file);

/// "`main` of app", or "app+0x1a2b" where there is no symbol.
std::string functionInModule(const Caller& caller);
/// Without template arguments, parameters or a result type.
std::string shortFunctionName(std::string_view function);

/// Widens a place, which compilers put at the callee or at its parenthesis, to the whole call within its line.
Location spanOfCall(Location place, std::string_view line);

}  // namespace clcheck
