#include "compiler/rewrite/memory_access.hpp"

namespace clcheck {
namespace {

struct Address {
    AddressSpace space;
    std::string text;

    [[nodiscard]] std::string qualifier() const {
        return space == AddressSpace::Generic ? "" : fmt::format("__{}", nameOf(space));
    }
};

std::string byteCopy(Rewriter& rewriter, const Address& to, const Address& from, std::uint64_t bytes) {
    const std::string name = fmt::format("copy_{}_to_{}", nameOf(from.space), nameOf(to.space));
    rewriter.define(fmt::format("CLC_BYTE_COPY({}, {}, {})", name, to.qualifier(), from.qualifier()));
    return fmt::format("clc_{}(({} void *){}, ({} void *){}, {})", name, to.qualifier(), to.text, from.qualifier(),
                       from.text, bytes);
}

std::string readBytewise(Rewriter& rewriter, const Place& place) {
    const std::string copy = rewriter.temporary(place.type);
    return fmt::format(
        "({}, {})", byteCopy(rewriter, {AddressSpace::Private, "&" + copy}, {place.space, place.address}, place.size),
        copy);
}

std::string writeBytewise(Rewriter& rewriter, const Place& place, const std::string& value) {
    Steps steps;
    const std::string copy = rewriter.hold(steps, place.type, value);
    return steps.then(
        byteCopy(rewriter, {place.space, place.address}, {AddressSpace::Private, "&" + copy}, place.size));
}

}  // namespace

MemoryAccess::MemoryAccess(Rewriter& rewriter, Place place, AccessKind kind)
    : rewriter_(rewriter), place_(std::move(place)), kind_(kind) {
    Guard guard{place_, kind};
    rewriter.notify(&Observer::onAccess, guard);
    allowed_ = allOf(guard.conditions);
    aligned_ = guard.aligned;
    // Lanes and built-ins cannot be copied byte by byte.
    if (!place_.lanes.empty() || (!place_.builtin.empty() && !place_.isAsyncCopy)) {
        allowed_ = allOf({allowed_, std::exchange(aligned_, "")});
    }
}

void MemoryAccess::decide() {
    if (!allowed_.empty()) {
        allowed_ = rewriter_.hold(place_.steps, "bool", outlined(rewriter_.context.BoolTy, allowed_));
    }
    if (!aligned_.empty()) {
        aligned_ =
            rewriter_.hold(place_.steps, "bool", outlined(rewriter_.context.BoolTy, allOf({allowed_, aligned_})));
    }
}

Steps MemoryAccess::beforeRead(const clang::Expr* use, bool isPartOfUpdate) {
    Read read{place_, kind_, use, isPartOfUpdate};
    rewriter_.notify(&Observer::onRead, read);
    read.steps.add(read.conditions.empty() ? "" : "(void)(" + allOf(read.conditions) + ")");
    return read.steps;
}

Steps MemoryAccess::beforeWrite(const std::string& value, bool isPartOfUpdate) {
    Write write{place_, kind_ == AccessKind::Atomic ? kind_ : AccessKind::Write, value, isPartOfUpdate};
    rewriter_.notify(&Observer::onWrite, write);
    return write.steps;
}

std::string MemoryAccess::read(const clang::Expr* use, bool isPartOfUpdate) {
    const clang::QualType type = place_.type;
    Read read{place_, kind_, use, isPartOfUpdate, place_.text};
    if (!aligned_.empty()) {
        read.value = fmt::format("({} ? {} : {})", aligned_, place_.text, readBytewise(rewriter_, place_));
    }
    rewriter_.notify(&Observer::onRead, read);
    std::string value = read.conditions.empty() ? read.steps.then(read.value) : read.value;
    const std::string condition =
        allOf({allowed_, read.conditions.empty() ? "" : read.steps.then(allOf(read.conditions))});
    if (!condition.empty()) {
        value = fmt::format("({} ? {} : {})", condition, value, rewriter_.zero(type));
    }
    return value == place_.text ? value : outlined(type, rewriter_.keepType(type, value));
}

std::string MemoryAccess::write(const std::string& value, bool isPartOfUpdate) {
    std::string assignment = fmt::format("({} = {})", place_.text, value);
    if (!aligned_.empty()) {
        assignment = fmt::format("({} ? (void){} : {})", aligned_, assignment, writeBytewise(rewriter_, place_, value));
    }
    const std::string text = onlyIf(allowed_, beforeWrite(value, isPartOfUpdate).then(unlessDropped(assignment)));
    return text == assignment && aligned_.empty() ? text : outlined(rewriter_.context.VoidTy, text);
}

std::string MemoryAccess::unlessDropped(const std::string& store, const std::string& instead) const {
    std::vector<unsigned> dropped;
    std::ranges::copy_if(place_.origin.targets.objects, std::back_inserter(dropped),
                         [&](unsigned id) { return rewriter_.factsOf(id).dropsStores; });
    if (dropped.empty()) {
        return store;
    }
    const std::string isDropped = place_.origin.isAmong(dropped);
    const char* type = instead == "(void)0" ? "(void)" : "";
    return isDropped.empty() ? "(" + instead + ")" : fmt::format("({} ? {} : {}({}))", isDropped, instead, type, store);
}

std::string MemoryAccess::outlined(clang::QualType type, const std::string& text) {
    const bool isInMemory = place_.space != AddressSpace::Private || !allowed_.empty() ||
                            std::ranges::any_of(place_.origin.targets.objects,
                                                [&](unsigned id) { return rewriter_.objects[id].hasWrittenMap; });
    return isInMemory ? rewriter_.outliner.outline(place_, type, text) : text;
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
           !rewriter.anyObserver(&Observer::watchesWrites, place);
}

}  // namespace clcheck
