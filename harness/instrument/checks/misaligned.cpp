#include "instrument/checks/misaligned.hpp"

#include "instrument/checks/out_of_bounds.hpp"

namespace clcheck {
namespace {

std::string byteCopy(Rewriter& rewriter, AddressSpace to, AddressSpace from) {
    const auto qualifier = [](AddressSpace space) {
        return space == AddressSpace::Generic ? "" : fmt::format("__{}", nameOf(space));
    };
    const std::string name = fmt::format("copy_{}_to_{}", nameOf(from), nameOf(to));
    rewriter.define(fmt::format("CLC_BYTE_COPY({}, {}, {})", name, qualifier(to), qualifier(from)));
    return "clc_" + name;
}

}  // namespace

bool mayBeMisaligned(const Place& place) {
    return place.needsBounds && place.origin.targets.alignment < place.alignment;
}

std::string checkAlignment(Rewriter& rewriter, const Place& place, AccessKind kind) {
    if (!mayBeMisaligned(place) || !rewriter.checks(Kind::Misaligned)) {
        return {};
    }
    Site site = accessSite(rewriter, Fault::Misaligned, place, kind);
    site.limit = place.alignment;
    const std::string offset = place.origin.offset.text();
    return rewriter.require(fmt::format("{} % {} == 0", offset, place.alignment), site, place.at,
                            {offset, place.origin.object});
}

std::string readBytewise(Rewriter& rewriter, const Place& place) {
    return fmt::format("({0}(&{1}, {2}, {3}), {1})", byteCopy(rewriter, AddressSpace::Private, place.space),
                       rewriter.temporary(place.type), place.address, place.size);
}

std::string writeBytewise(Rewriter& rewriter, const Place& place, const std::string& value) {
    Steps steps;
    const std::string copy = rewriter.hold(steps, place.type, value);
    return steps.then(fmt::format("{}({}, &{}, {})", byteCopy(rewriter, place.space, AddressSpace::Private),
                                  place.address, copy, place.size));
}

}  // namespace clcheck
