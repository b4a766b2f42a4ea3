#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "cases/read/make_buffer.hpp"
#include "cases/read/variant.hpp"
#include "core/protocol/program.hpp"

namespace clcheck {

/// The kernel that a launch names, or the only one. Throws CaseError.
const KernelSignature& chooseKernel(const LaunchSpec& launch, const std::vector<KernelSignature>& kernels);

/// The different programs that a variant launches.
struct VariantPrograms {
    /// Reads them from the current folder, which must be the case's. Throws CaseError.
    explicit VariantPrograms(const Variant& variant);

    std::vector<RecordedProgram> programs;
    std::vector<std::size_t> ofLaunch;
};

/// `signatures` has one entry per launch. Without `sources`, the recording serves only a reference. Throws CaseError.
Recording makeRecording(const Variant& variant, const std::vector<KernelSignature>& signatures,
                        std::size_t largestBuffer, const VariantPrograms* sources = nullptr);

}  // namespace clcheck
