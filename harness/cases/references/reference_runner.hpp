#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/data/array.hpp"
#include "core/data/unheld_values.hpp"
#include "core/results/finding.hpp"
#include "diagnose/compare/buffer_layout.hpp"

namespace clcheck {

/// What a reference says of a buffer, beside its last contents.
struct BufferHistory {
    std::vector<std::size_t> writers;  ///< Given: the launches that can write it, counted from 0.
    bool isAskedFor = false;           ///< As an output.
    std::map<std::size_t, std::vector<std::byte>> checkpoints;  ///< By launch.
    UnheldValues unheld;                                        ///< Only a reference in Python can tell.
};

/// A buffer, an image, or a scalar or struct passed by value, which is an Array of one element.
struct ReferenceArgument {
    std::string name;
    /// What the buffer holds before the launch, in the host's type. Never written. Null for an `out` buffer.
    const Array* input = nullptr;
    /// Where the reference puts the right answer: a copy of `input` for `inout`, zeros for `out` and `scratch`.
    /// Null for what the kernels only read.
    Array* output = nullptr;
    BufferLayout layout;
    bool isScalar = false;
    BufferHistory* history = nullptr;
};

Finding referenceFailure(const std::string& reason, Location location = {});

/// Compiles a reference to a shared library, or finds it in the cache. Safe to call from several threads and processes.
/// The path holds in this process only. Throws Error with the compiler's messages.
std::filesystem::path compileReference(const std::filesystem::path& source);

/// The same with `double` for `float` and `Half`. Throws Error when the reference has no such form.
std::filesystem::path compileReferenceInDouble(const std::filesystem::path& source);

/// Runs a compiled reference in this process, which it may crash or hang.
/// Gives a `crash` finding, at the reference's line, if it misuses an argument or throws.
std::optional<Finding> runReference(const std::filesystem::path& library,
                                    const std::vector<ReferenceArgument>& arguments,
                                    const std::map<std::string, std::int64_t>& params);

}  // namespace clcheck
