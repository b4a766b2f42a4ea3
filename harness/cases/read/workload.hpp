#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "cases/read/host_buffer.hpp"
#include "cases/read/variant.hpp"
#include "core/protocol/program.hpp"

namespace clcheck {

/// A scalar, vector or struct in the host's type.
struct HostValue {
    std::string name;
    ElementLayout element;
    Array contents;
};

/// A range of bytes in one of the workload's buffers.
struct BufferBinding {
    std::size_t buffer = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
};

using Binding = std::variant<HostValue, BufferBinding, LocalSpec, NullSpec, SamplerSpec>;

struct BoundLaunch {
    KernelSignature signature;
    std::vector<Binding> bindings;  ///< One per parameter.
};

/// The data of a variant, matched with the parameters of its kernels.
struct Workload {
    std::vector<HostBuffer> buffers;
    std::vector<BoundLaunch> launches;  ///< One per launch of the variant.
    std::vector<HostValue> values;      ///< The entries of [args] that are passed by value, for the reference.
};

/// The kernel that a launch names, or the only one. Throws CaseError.
const KernelSignature& chooseKernel(const LaunchSpec& launch, const std::vector<KernelSignature>& kernels);

/// `signatures` has one entry per launch. Throws CaseError.
Workload makeWorkload(const Variant& variant, const std::vector<KernelSignature>& signatures,
                      std::size_t largestBuffer);

}  // namespace clcheck
