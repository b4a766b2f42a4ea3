// What commands other than launches leave in a memory object.

#include <utility>

#include "intercept/rules/checker.hpp"
#include "intercept/rules/history.hpp"

namespace clcheck::host {

void Checker::rememberTouch(const Request& request, const Touch& touch, const Access& access) {
    Storage& storage = *touch.memory.storage;
    const bool isCertain = !access.command->clock.isBlocked();
    if (touch.way == Touch::Way::Read) {
        if (isCertain && storage.isBlank) {
            report(blankImageRead(*access.command, touch.memory, ""));
        }
    } else {
        const bool discards = touch.way == Touch::Way::Discard;
        storage.isBlank = discards && isCertain && storage.image && storage.hostAddress == 0;
        storage.remember({access.command, discards ? Change::Effect::LeftUndefined : Change::Effect::Wrote,
                          access.region.hull(), access.region.byteCount()});
    }
    rememberFirstPart(request, touch, access);
}

void Checker::rememberFirstPart(const Request& request, const Touch& touch, const Access& access) {
    Storage& storage = *touch.memory.storage;
    auto& part = storage.firstParts[access.isWrite ? 1 : 0];
    const Span hull = access.region.hull();
    part.reset();
    if (storage.image || touch.memory.isSubBuffer || hull.begin != 0 || 2 * hull.end > storage.size ||
        access.region.spanCount() != 1) {
        return;
    }
    const std::size_t host = request.transfers.empty() ? 0 : request.transfers.front().host.hull().begin;
    const auto block = host == 0 ? std::nullopt : blocks_.blockAt(host);
    // Where the host has room for no more, the part is what it means.
    if (!block || block->span.end - host >= storage.size) {
        part = {access.command, hull.end, block && block->span == Span{host, host + storage.size}};
    }
}

void Checker::judgeFirstParts(Storage& storage) const {
    for (const auto& part : std::exchange(storage.firstParts, {})) {
        report(part ? checkWholeTransfer(storage, *part) : std::nullopt);
    }
}

}  // namespace clcheck::host
