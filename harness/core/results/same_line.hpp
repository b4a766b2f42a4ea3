#pragma once

#include "core/results/finding.hpp"

namespace clcheck {

inline bool isOnSameLine(const Location& one, const Location& other) {
    return one.line == other.line && one.file == other.file;
}

}  // namespace clcheck
