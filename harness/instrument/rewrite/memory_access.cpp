#include "instrument/rewrite/memory_access.hpp"

#include <algorithm>

#include "instrument/checks/conversion_checks.hpp"
#include "instrument/checks/misaligned.hpp"
#include "instrument/checks/out_of_bounds.hpp"
#include "instrument/checks/race.hpp"
#include "instrument/checks/uninitialized.hpp"

namespace clcheck {

MemoryAccess::MemoryAccess(Rewriter& rewriter, Place place, AccessKind kind)
    : rewriter_(rewriter), place_(std::move(place)), kind_(kind) {
    if (!place_.extents.empty() || place_.needsBounds) {
        allowed_ = checkBounds(rewriter, place_, kind);
        aligned_ = checkAlignment(rewriter, place_, kind);
    }
    // Lanes and built-ins cannot be copied byte by byte.
    if (!place_.lanes.empty() || (!place_.builtin.empty() && !place_.isAsyncCopy)) {
        allowed_ = allOf({allowed_, std::exchange(aligned_, "")});
    }
}

void MemoryAccess::decide() {
    if (!allowed_.empty()) {
        allowed_ = rewriter_.hold(place_.steps, "bool", allowed_);
    }
    if (!aligned_.empty()) {
        aligned_ = rewriter_.hold(place_.steps, "bool", allOf({allowed_, aligned_}));
    }
}

void MemoryAccess::noteUsage(bool writes) {
    const auto wholeGranule = static_cast<unsigned>(std::min<std::uint64_t>(place_.size & -place_.size, 128));
    const unsigned granule = std::min(wholeGranule, std::max(place_.alignment, place_.origin.targets.alignment));
    for (const unsigned id : place_.origin.targets.objects) {
        Object& object = rewriter_.objects[id];
        (writes ? object.isWritten : object.isRead) = true;
        object.accesses.push_back(place_.at);
        object.hasPlainAccess = object.hasPlainAccess || kind_ != AccessKind::Atomic;
        object.neededAlignment = std::max(object.neededAlignment, place_.needsBounds ? place_.alignment : 1);
        // The maps of global buffers have an entry for each byte anyway.
        const bool countsLanes = !place_.lanes.empty() && object.space != AddressSpace::Global;
        object.granule = std::max(1U, std::min({object.granule, granule, countsLanes ? place_.laneSize : granule}));
        if (writes && object.space == AddressSpace::Local) {
            rewriter_.plan.localWrites.emplace(id, rewriter_.plan.phases.of(place_.at));
        }
    }
}

Steps MemoryAccess::beforeRead(const clang::Expr* use, bool isPartOfUpdate) {
    noteUsage(false);
    Steps steps;
    if (!isPartOfUpdate) {
        steps.add(checkRace(rewriter_, place_, kind_, "0"));
    }
    if (const std::string written = checkWritten(rewriter_, place_, use); !written.empty()) {
        steps.add("(void)" + written);
    }
    return steps;
}

Steps MemoryAccess::beforeWrite(const std::string& value, clang::QualType type, bool isPartOfUpdate) {
    noteUsage(true);
    Steps steps;
    const AccessKind kind = kind_ == AccessKind::Atomic ? kind_ : AccessKind::Write;
    const std::string hash = kind == AccessKind::Atomic ? "0"
                             : isPartOfUpdate           ? "CLC_UNIQUE"
                                                        : hashOf(rewriter_, value, type);
    steps.add(checkRace(rewriter_, place_, kind, hash));
    steps.add(markWritten(rewriter_, place_));
    return steps;
}

std::string MemoryAccess::read(const clang::Expr* use, bool isPartOfUpdate) {
    const clang::QualType type = place_.type;
    std::string value = aligned_.empty()
                            ? place_.text
                            : fmt::format("({} ? {} : {})", aligned_, place_.text, readBytewise(rewriter_, place_));
    value = checkHostSign(rewriter_, place_, value, use);
    std::string condition = allowed_;
    if (place_.space == AddressSpace::Private) {
        // The optimiser may do anything with a value that was never written, so it reads as zero.
        noteUsage(false);
        condition = allOf({condition, checkWritten(rewriter_, place_, use)});
    } else {
        value = beforeRead(use, isPartOfUpdate).then(value);
    }
    if (!condition.empty()) {
        value = fmt::format("({} ? {} : {})", condition, value, rewriter_.zero(type));
    }
    return value == place_.text ? value : rewriter_.keepType(type, value);
}

std::string MemoryAccess::write(const std::string& value, bool isPartOfUpdate) {
    std::string assignment = fmt::format("({} = {})", place_.text, value);
    if (!aligned_.empty()) {
        assignment = fmt::format("({} ? (void){} : {})", aligned_, assignment, writeBytewise(rewriter_, place_, value));
    }
    return onlyIf(allowed_, beforeWrite(value, place_.type, isPartOfUpdate).then(assignment));
}

std::string loadFrom(Rewriter& rewriter, Place place, const clang::Expr* use) {
    if (place.type->isOpenCLSpecificType() && !place.type->isEventT()) {
        return place.steps.then(place.text);
    }
    MemoryAccess access(rewriter, std::move(place), AccessKind::Read);
    return access.steps().then(access.read(use));
}

std::string storeTo(Rewriter& rewriter, Place place, const std::string& value, bool givesValue) {
    MemoryAccess access(rewriter, std::move(place), AccessKind::Write);
    Steps steps = access.steps();
    const std::string write = access.write(value);
    if (!givesValue) {
        return steps.then(write);
    }
    steps.add(write);
    return steps.then(value);
}

bool needsNoChecks(const Rewriter& rewriter, const Place& place) {
    return place.steps.empty() && place.extents.empty() && !place.needsBounds && place.space == AddressSpace::Private &&
           std::ranges::none_of(place.origin.targets.objects,
                                [&](unsigned id) { return rewriter.objects[id].hasWrittenMap; });
}

}  // namespace clcheck
