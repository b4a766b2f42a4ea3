#include "intercept/model/outstanding_transfers.hpp"

#include <algorithm>

namespace clcheck::host {

void OutstandingTransfers::add(Transfer transfer) {
    const unsigned side = transfer.fillsHost ? 1 : 0;
    const Span hull = transfer.host.hull();
    Entry& entry = transfers_.emplace_back(Entry{std::move(transfer), added_++, side});
    largest_.at(side) = std::max(byStart_.at(side).empty() ? 0 : largest_.at(side), hull.size());
    entry.indexed = byStart_.at(side).emplace_hint(byStart_.at(side).end(), hull.begin, &entry);
}

std::list<OutstandingTransfers::Entry>::iterator OutstandingTransfers::remove(std::list<Entry>::iterator entry) {
    byStart_.at(entry->side).erase(entry->indexed);
    return transfers_.erase(entry);
}

void OutstandingTransfers::removeIf(const std::function<bool(const Transfer&)>& isOver) {
    for (auto entry = transfers_.begin(); entry != transfers_.end();) {
        entry = isOver(*entry) ? remove(entry) : std::next(entry);
    }
}

std::vector<Transfer*> OutstandingTransfers::on(Span span, bool fillsOnly) {
    std::vector<Transfer*> found;
    for (unsigned side = fillsOnly ? 1 : 0; side < byStart_.size(); ++side) {
        const Index& index = byStart_.at(side);
        for (auto next = index.lower_bound(span.begin - std::min(span.begin, largest_.at(side)));
             next != index.end() && next->first < span.end; ++next) {
            if (next->second->host.hull().overlaps(span)) {
                found.push_back(next->second);
            }
        }
    }
    std::ranges::sort(found, {}, [](const Transfer* transfer) { return static_cast<const Entry*>(transfer)->number; });
    return found;
}

}  // namespace clcheck::host
