#pragma once

#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/flat_source.hpp"

// The pragmas that can change a result. Hints such as `unroll` cannot, and would multiply the checks.
namespace clcheck {

/// From now on those pragmas are added to `text`, each on a line of its own.
void copyPragmas(clang::Preprocessor& preprocessor, std::string& text);

struct FunctionBody {
    Span span;
    bool declaresStruct = false;
};

/// Functions are moved, and units are joined. So a setting at file scope is repeated in each body where it holds,
/// and one for floating point is then removed, since some cannot be taken back.
std::vector<Splice> pragmasIntoBodies(const FlatSource& unit, const std::vector<FunctionBody>& bodies);

/// Whether pragmasIntoBodies may have something to do.
bool hasScopedPragmas(const FlatSource& unit);

}  // namespace clcheck
