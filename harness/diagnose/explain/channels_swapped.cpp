#include <fmt/core.h>

#include <numeric>

#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {
namespace {

/// Channel c of scalar i is i / stride % count.
struct ChannelAxis {
    std::size_t count;
    std::size_t stride;

    [[nodiscard]] std::size_t channelOf(std::size_t index) const { return index / stride % count; }
    [[nodiscard]] std::size_t inChannel(std::size_t index, std::size_t channel) const {
        return index - channelOf(index) * stride + channel * stride;
    }
};

std::vector<ChannelAxis> channelAxesOf(const Evidence& evidence) {
    std::vector<ChannelAxis> axes;
    if (evidence.scalarsPerCell > 1) {
        axes.push_back({evidence.scalarsPerCell, 1});
    }
    // Pixels and complex numbers are often kept in a buffer of scalars.
    for (const std::size_t count : {2, 3, 4}) {
        if (evidence.scalarsPerCell == 1 && evidence.grid.width() % count == 0 && evidence.scalars > count) {
            axes.push_back({count, 1});
        }
    }
    if (evidence.grid.depth() > 1 && evidence.grid.depth() <= 4) {
        axes.push_back({evidence.grid.depth(), evidence.scalars / evidence.grid.depth()});
    }
    return axes;
}

/// For each channel, the one whose expected values it holds most often.
std::vector<std::size_t> likeliestOrder(const Evidence& evidence, ChannelAxis axis) {
    std::vector<std::vector<std::size_t>> votes(axis.count, std::vector<std::size_t>(axis.count));
    std::vector<std::size_t> samples(axis.count);
    for (const std::size_t index : evidence.wrong) {
        ++samples[axis.channelOf(index)];
        for (std::size_t channel = 0; channel < axis.count; ++channel) {
            const double there = evidence.expected.number(axis.inChannel(index, channel));
            votes[axis.channelOf(index)][channel] += evidence.near(evidence.actual.number(index), there) ? 1 : 0;
        }
    }
    std::vector<std::size_t> order(axis.count);
    for (std::size_t channel = 0; channel < axis.count; ++channel) {
        const auto winner = std::max_element(votes[channel].begin(), votes[channel].end());
        order[channel] = *winner * 2 > samples[channel] ? winner - votes[channel].begin() : channel;
    }
    return order;
}

}  // namespace

std::vector<Placement> proposeChannelsSwapped(const Evidence& evidence) {
    std::vector<Placement> placements;
    for (const ChannelAxis axis : channelAxesOf(evidence)) {
        const std::vector<std::size_t> order = likeliestOrder(evidence, axis);
        std::vector<std::size_t> inOrder(axis.count);
        std::iota(inOrder.begin(), inOrder.end(), 0);
        if (order == inOrder || !std::is_permutation(order.begin(), order.end(), inOrder.begin())) {
            continue;
        }
        const bool hasPaddingLane = evidence.output.actual.type.lanes == 3 && axis.stride == 1 && axis.count == 4;
        std::string list;
        for (std::size_t channel = 0; channel < (hasPaddingLane ? 3 : axis.count); ++channel) {
            list += fmt::format("{}{}", channel == 0 ? "" : ", ", order[channel]);
        }
        placements.push_back(
            {{{.id = "channels-swapped",
               .summary = "channels swapped",
               .message =
                   fmt::format("the channels come in the order {}{}", list,
                               list == "2, 1, 0" || list == "2, 1, 0, 3" ? ", as when BGR is taken for RGB" : "")}},
             [=](std::size_t index) { return axis.inChannel(index, order[axis.channelOf(index)]); }});
    }
    return placements;
}

}  // namespace clcheck::explain
