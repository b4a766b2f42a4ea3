#include "engine/rounding/rounding_study.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "engine/rounding/input_traits.hpp"
#include "runtime/rounding_layout.h"

namespace clcheck {
namespace {

/// From -1 to 1, by the finaliser of SplitMix64.
double noiseOf(std::uint64_t key, std::uint32_t seed) {
    std::uint64_t bits = key + (seed + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
    return static_cast<double>(static_cast<std::int64_t>(bits ^ bits >> 31U)) * 0x1p-63;
}

/// `change` is given each double that comes from the host, and a number for its place, or 0 for a value's.
Recording withInputsChanged(Recording wide, const auto& change) {
    std::uint64_t place = 0;
    const auto changeAll = [&](const ElementLayout& element, std::vector<std::byte>& bytes, bool hasPlaces) {
        for (std::size_t at = 0; element.type && element.type->scalar == Scalar::Double && at < bytes.size();
             at += sizeof(double)) {
            double value = 0;
            std::memcpy(&value, &bytes[at], sizeof value);
            value = std::isfinite(value) ? change(value, hasPlaces ? ++place : 0) : value;
            std::memcpy(&bytes[at], &value, sizeof value);
        }
    };
    for (RecordedBuffer& buffer : wide.buffers) {
        changeAll(buffer.element, buffer.contents.bytes, true);
    }
    for (Transfer& transfer : wide.transfers) {
        changeAll(wide.buffers[transfer.buffer].element, transfer.bytes, true);
    }
    for (RecordedLaunch& launch : wide.launches) {
        for (Binding& binding : launch.bindings) {
            if (auto* value = std::get_if<HostValue>(&binding)) {
                changeAll(value->element, value->contents.bytes, false);
            }
        }
    }
    return wide;
}

/// As a count is, or one over a power of two.
bool isExactByNature(double value) {
    return value == std::trunc(value) || std::abs(value) == std::exp2(std::logb(value));
}

/// One part of the noise goes by the place. The other goes by the value, since equal terms are rounded alike.
Recording perturbed(const Recording& wide, std::uint32_t seed) {
    return withInputsChanged(wide, [&](double value, std::uint64_t place) {
        // Such an argument is no data, and would excuse the lost digits of `q / count - mean * mean`.
        if (place == 0 && isExactByNature(value)) {
            return value;
        }
        const auto noise = [&](std::uint32_t from) {
            return noiseOf(std::bit_cast<std::uint64_t>(value), from) + (place == 0 ? 0 : noiseOf(place, from));
        };
        return value * (1 + CLC_SHIFT * (3 + noise(0)) + CLC_PERTURBATION * noise(seed));
    });
}

std::uint32_t tagOf(double value) {
    return std::isfinite(value) ? std::bit_cast<std::uint64_t>(value) & CLC_TAG_MASK : 0;
}

}  // namespace

RoundingStudy::RoundingStudy(RunsInDouble& runs, const Recording& recording, std::set<BufferMoment> wanted)
    : runs_(runs), wide_(runs.widen(recording)), wanted_(std::move(wanted)), largestValue_(largestInputOf(recording)) {
    for (const auto& [moment, values] : runs_.run(wide_, wanted_, CLC_PROBE_VALUES)) {
        std::vector<Rounding>& roundings = roundings_[moment];
        roundings.reserve(values.size());
        for (const double value : values) {
            roundings.push_back({.exact = value});
            largestValue_ = std::max(largestValue_, std::isfinite(value) ? std::abs(value) : 0);
        }
    }
    readTags();
}

void RoundingStudy::readTags() {
    const Recording untagged = withInputsChanged(wide_, [](double value, std::uint64_t) {
        return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & ~std::uint64_t{CLC_TAG_MASK});
    });
    const WideOutputs depths = runs_.run(untagged, wanted_, CLC_PROBE_DEPTHS);
    const WideOutputs terms = runs_.run(untagged, wanted_, CLC_PROBE_TERMS);
    const auto mostScalars = static_cast<double>(mostScalarsOf(wide_));
    for (auto& [moment, roundings] : roundings_) {
        const std::vector<double>& depthTags = depths.at(moment);
        const std::vector<double>& termTags = terms.at(moment);
        for (std::size_t index = 0; index < roundings.size(); ++index) {
            Rounding& rounding = roundings[index];
            const std::uint32_t tag = tagOf(termTags[index]);
            const std::uint32_t last = tag >> CLC_TERMS_SHIFT;
            const std::uint32_t earlier = 1U << (tag >> CLC_EARLIER_SHIFT & CLC_EARLIER_MASK);
            rounding.depth = tagOf(depthTags[index]);
            // A value that is added to itself counts twice, and so would grow without bound in a loop.
            rounding.terms =
                std::min<double>(2 * last > earlier ? last : earlier, std::max(2 * mostScalars, rounding.depth));
        }
    }
}

bool RoundingStudy::refine() {
    constexpr std::uint32_t fewest = 4;
    constexpr std::uint32_t most = 16;
    if (samples_ == most) {
        return false;
    }
    for (const std::uint32_t goal = std::max(fewest, 2 * samples_); samples_ < goal;) {
        addSample();
    }
    return true;
}

void RoundingStudy::addSample() {
    const auto sampleOf = [&](std::uint32_t seed) {
        return runs_.run(perturbed(wide_, seed), wanted_, CLC_PROBE_VALUES, seed);
    };
    if (samples_ == 0) {
        lastSample_ = sampleOf(1);
    }
    WideOutputs sample = sampleOf(++samples_ + 1);
    // A larger change is a jump, as of `floor`, and says nothing of rounding.
    const double steepest = 0x1p20 * largestValue_;
    for (auto& [moment, roundings] : roundings_) {
        const std::vector<double>& before = lastSample_.at(moment);
        const std::vector<double>& after = sample.at(moment);
        for (std::size_t index = 0; index < roundings.size(); ++index) {
            const double slope = std::abs(after[index] - before[index]) / (std::sqrt(2.0) * CLC_PERTURBATION);
            double& mean = roundings[index].sensitivity;
            mean = std::hypot(mean * std::sqrt(samples_ - 1), slope <= steepest ? slope : 0) / std::sqrt(samples_);
        }
    }
    lastSample_ = std::move(sample);
}

}  // namespace clcheck
