#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// A condition that holds when the place is inside its arrays and its object; empty when that is certain.
/// Where the place's origin may be lost, this adds the steps that look for it.
std::string checkBounds(Rewriter& rewriter, Place& place, AccessKind kind);

/// The facts of an access that its messages need.
Site accessSite(const Rewriter& rewriter, Rule rule, const Place& place, AccessKind kind);

}  // namespace clcheck
