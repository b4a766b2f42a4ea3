#pragma once

#include <optional>

#include "core/protocol/edit_candidate.hpp"

namespace clcheck::fix {

/// The edit of `file`, whose text is `host`, that has the effect of an edit of the `kernel` that it holds, also in
/// string literals of C, C++ or Python. Empty when the file lacks that part, or has it twice.
std::optional<TextEdit> editInHost(const TextEdit& edit, const std::string& kernel, const std::string& file,
                                   const std::string& host);

}  // namespace clcheck::fix
