#include "intercept/non_finite/versions.hpp"

#include "intercept/layer/settings.hpp"

namespace clcheck::layer {

Derivation::~Derivation() {
    std::vector<std::shared_ptr<Derivation>> orphans;
    const auto adopt = [&](std::vector<DerivationInput>& dying) {
        for (DerivationInput& input : dying) {
            if (const VersionPointer version = std::move(input.version); version.use_count() == 1) {
                orphans.push_back(std::move(version->derivation));
            }
        }
    };
    for (adopt(inputs); !orphans.empty();) {
        const std::shared_ptr<Derivation> orphan = std::move(orphans.back());
        orphans.pop_back();
        if (orphan.use_count() == 1) {
            adopt(orphan->inputs);
        }
    }
}

void Derivation::sumUpInputs() {
    order = LineageStep::nextOrder();
    depth = 1;
    kernels = kernel == nullptr ? 0 : kernel->bit;
    for (const DerivationInput& input : inputs) {
        if (const Derivation* earlier = input.version ? input.version->derivation.get() : nullptr) {
            kernels |= earlier->kernels;
            depth = std::max(depth, earlier->depth + 1);
            spoiledEarlier = spoiledEarlier ? spoiledEarlier : earlier->spoiledEarlier;
        }
    }
}

bool followsVersions() {
    static const bool isWanted = settings().session.checks.has(Kind::NonFinite);
    return isWanted;
}

unsigned classesOfOutput(const FloatOutput& output, const RecordedBuffer& contents) {
    const std::span bytes(contents.contents.bytes);
    return output.kernel == nullptr || output.span.end > bytes.size()
               ? 0
               : output.slots().classesIn(bytes.subspan(output.span.begin, output.span.size()));
}

const VersionPointer& versionOf(host::Storage& storage) {
    if (!storage.contents) {
        storage.contents = newVersionOf(storage, nullptr);
    }
    return storage.contents;
}

VersionPointer newVersionOf(const host::Storage& storage, host::CommandPointer command) {
    return std::make_shared<Version>(
        Version{.storage = storage.number, .size = storage.size, .command = std::move(command)});
}

}  // namespace clcheck::layer
