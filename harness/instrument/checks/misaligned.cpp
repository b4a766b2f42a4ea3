#include "instrument/checks/misaligned.hpp"

#include "instrument/checks/out_of_bounds.hpp"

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

}  // namespace

bool mayBeMisaligned(const Place& place) {
    return place.needsBounds && place.origin.targets.alignment < place.alignment;
}

std::string checkAlignment(Rewriter& rewriter, const Place& place, AccessKind kind) {
    if (!mayBeMisaligned(place) || !rewriter.checks(Kind::Misaligned)) {
        return {};
    }
    Site site = accessSite(rewriter, Rule::Misaligned, place, kind);
    site.limit = place.alignment;
    const std::string offset = place.origin.offset.text();
    return rewriter.require(fmt::format("{} % {} == 0", offset, place.alignment), site, place.at,
                            {offset, place.origin.object});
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

}  // namespace clcheck
