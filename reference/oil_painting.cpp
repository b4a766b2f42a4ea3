// Each pixel becomes the mean colour of the commonest intensity in the 4x4 window that starts at it and is cut off at
// the image's edges. Of equally common intensities, the one that gets there first in reading order wins.
#include <array>
#include <clcheck/reference.hpp>
#include <cstdint>

namespace {

using Planes = std::array<clcheck::View<const std::uint8_t>, 3>;

constexpr int windowSide = 4;
constexpr int brightestLevel = 70;

struct Tally {
    int pixels = 0;
    std::array<int, 3> colour{};
};

Tally commonestLevel(const Planes& planes, int top, int left) {
    std::array<Tally, brightestLevel + 1> tallies{};
    const Tally* leader = tallies.data();
    for (int y = top; y < top + windowSide && y < planes[0].extent(0); ++y) {
        for (int x = left; x < left + windowSide && x < planes[0].extent(1); ++x) {
            const int grey = (planes[0](y, x) + planes[1](y, x) + planes[2](y, x)) / 3;
            Tally& tally = tallies[grey * brightestLevel / 255];
            for (int channel = 0; channel < 3; ++channel) {
                tally.colour[channel] += planes[channel](y, x);
            }
            ++tally.pixels;
            if (tally.pixels > leader->pixels) {
                leader = &tally;
            }
        }
    }
    return *leader;
}

}  // namespace

void reference(clcheck::Args& args) {
    const Planes planes{args.input<std::uint8_t>("red"), args.input<std::uint8_t>("green"),
                        args.input<std::uint8_t>("blue")};
    const std::array painted{args.output<std::uint8_t>("out_red"), args.output<std::uint8_t>("out_green"),
                             args.output<std::uint8_t>("out_blue")};
    for (int y = 0; y < args.param("height"); ++y) {
        for (int x = 0; x < args.param("width"); ++x) {
            const Tally winner = commonestLevel(planes, y, x);
            for (int channel = 0; channel < 3; ++channel) {
                painted[channel](y, x) = winner.colour[channel] / winner.pixels;
            }
        }
    }
}
