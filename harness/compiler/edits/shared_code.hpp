#pragma once

#include "compiler/edits/editor.hpp"

namespace clcheck::edits {

/// Fills in each candidate's `sharedWith`.
void markSharedCode(const Editor& editor, std::vector<Candidate>& candidates);

}  // namespace clcheck::edits
