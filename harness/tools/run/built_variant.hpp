#pragma once

#include <optional>

#include "cases/read/make_recording.hpp"
#include "engine/replay/plain_program.hpp"
#include "engine/replay/run_record.hpp"

namespace clcheck {

/// A variant's programs as they ship.
struct BuiltVariant {
    VariantPrograms sources;
    std::vector<PlainProgram> programs;
    std::vector<KernelSignature> signatures;  ///< One per launch.
};

/// Variants of one folder that agree in this can share a BuiltVariant.
std::string buildKeyOf(const Variant& variant);

/// Reads the sources from the current folder. Empty when the record has got build errors, or is skipped.
/// Throws CaseError.
std::optional<BuiltVariant> buildVariant(const Variant& variant, const DeviceSession& session, RunRecord& record);

}  // namespace clcheck
