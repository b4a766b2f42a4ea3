#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

bool mayBeMisaligned(const Place& place);
/// A condition that holds when the place is aligned for its type; empty when that is certain.
std::string checkAlignment(Rewriter& rewriter, const Place& place, AccessKind kind);
std::string readBytewise(Rewriter& rewriter, const Place& place);
std::string writeBytewise(Rewriter& rewriter, const Place& place, const std::string& value);

}  // namespace clcheck
