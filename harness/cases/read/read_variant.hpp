#pragma once

#include "cases/read/node.hpp"
#include "cases/read/variant.hpp"

namespace clcheck {

/// The keys of a variant. The top level has these and "variants".
std::vector<std::string> variantKeys();

/// Whether the value of `reference` stands for OpenCL kernels, and not for a file in C++ or Python.
bool namesKernel(const Node& reference);

/// Reads the top level with one variant's keys merged in. Leaves the names to the caller. Throws CaseError.
Variant readVariant(const Node& table, const Scope& scope, const std::filesystem::path& directory);

}  // namespace clcheck
