#pragma once

#include "instrument/rewrite/rewriter.hpp"

namespace clcheck {

/// read_image and write_image, with their coordinates checked unless a sampler defines what lies outside.
std::string checkImageAccess(Rewriter& rewriter, const clang::CallExpr* call);

}  // namespace clcheck
