#pragma once

#include "compiler/analysis/handshakes.hpp"
#include "compiler/analysis/read_reach.hpp"
#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// The accesses that may race, and what the device must know of each to judge a conflict.
class RaceSites {
public:
    explicit RaceSites(Rewriter& rewriter) : rewriter_(rewriter), handshakes_(rewriter.code) {}

    /// `kinds` is as in a race cell. Gives the site's number.
    unsigned add(const Place& place, AccessKind kind, unsigned kinds);
    /// The source of clc_race_traits.
    [[nodiscard]] std::string traitsFunction() const;

private:
    Rewriter& rewriter_;
    Handshakes handshakes_;
    std::optional<ReadReach> reach_;
    std::vector<unsigned> traits_;
};

}  // namespace clcheck
