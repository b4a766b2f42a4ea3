#pragma once

#include "tools/mutate/mistakes.hpp"

namespace clcheck::mutate {

/// Each input costs two ordinary runs.
inline constexpr std::size_t mostConfirmed = 24;

/// For each survivor, a `clcheck run` command that has passed without it and failed with it, or nothing. The inputs are
/// those of `explore`. `unchanged` is the variant's ordinary run. Throws Error.
std::vector<std::string> findWitnesses(const fix::Subject& subject, const Variant& variant, const RunResult& unchanged,
                                       const Mistakes& mistakes, const std::vector<fix::Candidate>& survivors);

}  // namespace clcheck::mutate
