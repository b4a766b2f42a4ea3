#pragma once

#include <array>
#include <functional>
#include <list>
#include <map>

#include "intercept/model/host_blocks.hpp"

namespace clcheck::host {

/// The transfers that the host has not waited for, oldest first. Finding those on some bytes costs no look at the
/// others.
class OutstandingTransfers {
public:
    [[nodiscard]] std::size_t size() const { return transfers_.size(); }
    /// A caller may change all of a transfer but its bytes.
    [[nodiscard]] auto begin() { return transfers_.begin(); }
    [[nodiscard]] auto end() { return transfers_.end(); }

    void add(Transfer transfer);
    void removeOldest() { remove(transfers_.begin()); }
    void removeIf(const std::function<bool(const Transfer&)>& isOver);
    /// Those whose hull overlaps the span, oldest first. With `fillsOnly`, it may leave out those that only read it.
    std::vector<Transfer*> on(Span span, bool fillsOnly = false);

private:
    struct Entry;
    using Index = std::multimap<std::size_t, Entry*>;
    struct Entry : Transfer {
        std::uint64_t number = 0;
        unsigned side = 0;
        Index::iterator indexed;
    };

    std::list<Entry>::iterator remove(std::list<Entry>::iterator entry);

    std::list<Entry> transfers_;
    std::uint64_t added_ = 0;
    // For those that read the host's memory, and those that fill it.
    std::array<Index, 2> byStart_;
    std::array<std::size_t, 2> largest_{};
};

}  // namespace clcheck::host
