#pragma once

#include "cases/read/make_recording.hpp"
#include "core/protocol/edit_request.hpp"
#include "core/protocol/request.hpp"
#include "driver/devices/device_session.hpp"

// These load a driver and change the current folder, and so belong in a worker.
namespace clcheck::fix {

/// A variant's sources as the device's compiler sees them.
struct ParsedVariant {
    ParsedVariant(const Variant& variant, const DeviceSession& session);

    VariantPrograms sources;
    std::vector<InstrumentRequest> programs;
    std::vector<KernelSignature> signatures;  ///< One per launch.
    std::map<std::string, std::string> files;
};

/// With these texts in place of the files of their names.
ProgramSource withFiles(ProgramSource source, const std::map<std::string, std::string>& files);

std::vector<Symptom> symptomsOf(const std::vector<Finding>& errors);

/// Throws Error.
EditResponse askAboutEdits(const InstrumentRequest& program, EditRequest request);

}  // namespace clcheck::fix
