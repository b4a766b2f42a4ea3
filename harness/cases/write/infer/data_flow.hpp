#pragma once

#include "cases/write/draft.hpp"

namespace clcheck {

/// Tells the entries of a launch what it makes of them: their types, rows and roles, and what it relies on.
void learnFromLaunch(const DraftLaunch& launch);

void learnFromCopy(const DraftCopy& copy);

}  // namespace clcheck
