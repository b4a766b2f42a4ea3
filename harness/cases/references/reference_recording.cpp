#include "cases/references/reference_recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cases/references/shared_buffers.hpp"

namespace clcheck {
namespace {

std::vector<std::size_t> parametersOnlyIn(const KernelSignature& kernel, const KernelSignature& other,
                                          ParameterKind kind) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Parameter& parameter = kernel.parameters[index];
        if (parameter.kind == kind && std::ranges::count(other.parameters, parameter.name, &Parameter::name) == 0) {
            indices.push_back(index);
        }
    }
    return indices;
}

/// Two authors name one parameter differently. Those that are left over on both sides pair up in their order.
KernelSignature withNamesOf(const KernelSignature& subject, const KernelSignature& reference) {
    KernelSignature renamed = reference;
    for (const ParameterKind kind : {ParameterKind::Value, ParameterKind::Buffer, ParameterKind::Image,
                                     ParameterKind::Local, ParameterKind::Sampler}) {
        const auto own = parametersOnlyIn(reference, subject, kind);
        const auto subjects = parametersOnlyIn(subject, reference, kind);
        for (std::size_t index = 0; own.size() == subjects.size() && index < own.size(); ++index) {
            renamed.parameters[own[index]].name = subject.parameters[subjects[index]].name;
        }
    }
    return renamed;
}

/// The entries that only the subject takes are no outputs here.
void disregardUnusedBuffers(Recording& recording) {
    std::set<std::size_t> used;
    for (const RecordedLaunch& launch : recording.launches) {
        for (const Binding& binding : launch.bindings) {
            if (const auto* part = std::get_if<BufferBinding>(&binding)) {
                used.insert(part->buffer);
            }
        }
    }
    for (const Transfer& transfer : recording.transfers) {
        if (transfer.direction == Transfer::Direction::Copy) {
            used.insert({transfer.buffer, transfer.source.buffer});
        }
    }
    for (std::size_t index = 0; index < recording.buffers.size(); ++index) {
        RecordedBuffer& buffer = recording.buffers[index];
        buffer.role = used.contains(index) ? buffer.role : Role::Scratch;
        buffer.save.clear();
    }
    std::erase_if(recording.transfers, [&](const Transfer& transfer) {
        return transfer.direction == Transfer::Direction::Read && !recording.buffers[transfer.buffer].isOutput();
    });
}

}  // namespace

Recording makeReferenceRecording(const Variant& reference, const std::vector<KernelSignature>& signatures,
                                 std::size_t largestBuffer, const VariantPrograms& sources, const Recording& subject) {
    std::vector<KernelSignature> renamed = signatures;
    for (std::size_t index = 0; reference.use != VariantUse::OtherVariant && index < renamed.size(); ++index) {
        renamed[index] = withNamesOf(subject.launches[index].signature, signatures[index]);
    }
    Recording recording = makeRecording(reference, renamed, largestBuffer, &sources);
    for (std::size_t index = 0; index < signatures.size(); ++index) {
        recording.launches[index].signature = signatures[index];
    }
    disregardUnusedBuffers(recording);
    shareInputs(subject, reference, recording);
    return recording;
}

std::vector<std::string> pairingsByOrder(const Variant& reference, const Recording& recording,
                                         const Recording& subject) {
    std::vector<std::string> pairings;
    for (std::size_t launch = 0; reference.use != VariantUse::OtherVariant && launch < recording.launches.size();
         ++launch) {
        const KernelSignature& own = recording.launches[launch].signature;
        const KernelSignature renamed = withNamesOf(subject.launches[launch].signature, own);
        for (std::size_t index = 0; index < own.parameters.size(); ++index) {
            if (own.parameters[index].name != renamed.parameters[index].name) {
                pairings.push_back(
                    fmt::format("`{}` gets `{}`", own.parameters[index].name, renamed.parameters[index].name));
            }
        }
    }
    return pairings;
}

}  // namespace clcheck
