#pragma once

#include "diagnose/refusals/diagnosis.hpp"
#include "intercept/model/host_blocks.hpp"

namespace clcheck::host {

/// One side of a transfer, copy, fill or map, as the call gives it.
struct Part {
    enum class Form { Range, Rectangle, Pixels };

    Form form = Form::Range;
    Box box;                 ///< For pixels, only the origin and the sides.
    bool isMissing = false;  ///< The pointer to the origin or to the region is null.
    std::string_view role;   ///< "source " or "target ", in a copy.

    static Part range(std::size_t offset, std::size_t size);
    static Part rectangle(const std::size_t* origin, const std::size_t* sides, std::size_t rowPitch,
                          std::size_t slicePitch);
    static Part pixels(const std::size_t* origin, const std::size_t* sides);

    /// Its bytes, from the start of the memory object. Empty when it does not lie within that.
    [[nodiscard]] Region within(const Memory& memory) const;
    /// Whether rows and slices follow each other without overlap.
    [[nodiscard]] bool hasValidPitches() const;
};

void diagnosePart(Diagnosis& diagnosis, const Part& part, const Memory& memory);
/// `host` is a rectangle in the host's memory.
void diagnoseHostPart(Diagnosis& diagnosis, const Part& host, const void* pointer);
void diagnoseHostAccess(Diagnosis& diagnosis, const Memory& memory, bool isWrite);
void diagnoseCopy(Diagnosis& diagnosis, const Part& from, const Memory& source, const Part& to, const Memory& target);
void diagnosePattern(Diagnosis& diagnosis, const void* pattern, std::size_t patternBytes, const Part& part);
void diagnoseMapFlags(Diagnosis& diagnosis, cl_map_flags flags);
void diagnoseUnmap(Diagnosis& diagnosis, const HostBlocks& blocks, const void* handle, const void* pointer);

}  // namespace clcheck::host
