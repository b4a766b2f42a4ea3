#include <fmt/core.h>

#include "core/support/listing.hpp"
#include "diagnose/advice/advice.hpp"
#include "diagnose/advice/source_queries.hpp"

namespace clcheck {
namespace {

bool hasOtherSignOnHost(const FaultContext& context, const MemoryObject& object) {
    const auto host = context.hostTypeOf(object);
    const auto& own = object.element.element;
    return host && own && !isFloating(host->scalar) && !isFloating(own->scalar) && host->scalar != own->scalar &&
           sizeOf(host->scalar) == sizeOf(own->scalar);
}

bool fitsInteger(std::int64_t value, Scalar type) {
    const std::size_t unused = 64 - 8 * sizeOf(type);
    const std::uint64_t high = static_cast<std::uint64_t>(value) << unused;
    return value == (isSignedInteger(type) ? static_cast<std::int64_t>(high) >> unused
                                           : static_cast<std::int64_t>(high >> unused));
}

}  // namespace

void adviseOnHostSign(Finding& finding, const FaultContext& context, const MemoryObject& object) {
    if (!hasOtherSignOnHost(context, object)) {
        return;
    }
    const Scalar own = object.element.element->scalar;
    const std::string_view host = nameOf(context.hostTypeOf(object)->scalar);
    // With only the inputs fixed, results would no longer fit the outputs.
    std::vector<std::string> names;
    const MemoryObject* first = nullptr;
    for (const MemoryObject& other : context.source.objects) {
        if (hasOtherSignOnHost(context, other) && other.element.element->scalar == own) {
            names.push_back("`" + other.name + "`");
            first = first == nullptr && other.isRead ? &other : first;
        }
    }
    blameAlone(finding, originOf(Mistake::HostType, (first != nullptr ? *first : object).location, object.name,
                                 {std::string(host), std::string(nameOf(own))}));
    finding.help = fmt::format("declare {} with `{}` elements", listInWords(names, names.size()), host);
}

void adviseOnDestination(Finding& finding, const Site& site, const FaultContext& context) {
    if (site.rule != Rule::Narrowing && site.rule != Rule::SignChange && site.rule != Rule::Overflow) {
        return;
    }
    if (site.rule == Rule::Overflow) {
        finding.help =
            "convert an operand to a wider type before the operation, and widen what takes the result; if wrapping is "
            "meant, use an unsigned type";
    }
    const auto& destinations = context.source.facts.destinations;
    const auto destination = std::ranges::find_if(
        destinations, [&](const Destination& one) { return isSamePlace(one.site, finding.location); });
    if (destination == destinations.end()) {
        return;
    }
    if (!destination->object) {
        if (site.rule == Rule::Narrowing) {
            finding.origin =
                originOf(Mistake::NarrowAccumulator, destination->declaration, destination->name, {site.type});
            finding.help = fmt::format("declare `{}` with a wider type, or cast the sum if dropping bits is meant",
                                       destination->name);
        } else if (site.rule == Rule::Overflow && site.operation != "/" && site.operation != "%") {
            finding.notes.push_back({fmt::format("`{}` is declared here", destination->name), destination->declaration,
                                     NoteRole::Declaration});
            finding.help = fmt::format("declare `{}` with a wider type; if wrapping is meant, with an unsigned one",
                                       destination->name);
        }
        return;
    }
    const MemoryObject& object = context.object(*destination->object);
    finding.object = object.name;
    if (site.rule != Rule::Overflow && hasOtherSignOnHost(context, object) &&
        fitsInteger(static_cast<std::int64_t>(context.record.values[0]), context.hostTypeOf(object)->scalar)) {
        adviseOnHostSign(finding, context, object);
    } else if (site.rule == Rule::Narrowing && object.space != AddressSpace::Local) {
        finding.help = fmt::format(
            "saturate with `convert_{0}_sat`, or cast to `{0}` if dropping bits is meant; wider elements of `{1}` "
            "need a change on the host too",
            site.type, object.name);
    }
}

}  // namespace clcheck
