// For each image, the sum over Y, U and V of a pixel's distance from its right neighbour, at most 255.
// The last column takes its left neighbour.
#include <algorithm>
#include <clcheck/reference.hpp>
#include <cstdint>
#include <cstdlib>
#include <string>

void reference(clcheck::Args& args) {
    for (const std::string side : {"left", "right"}) {
        const auto gradient = args.output<std::uint8_t>(side);
        for (const char* suffix : {"_y", "_u", "_v"}) {
            const auto plane = args.input<std::uint8_t>(side + suffix);
            for (int y = 0; y < plane.extent(0); ++y) {
                for (int x = 0; x < plane.extent(1); ++x) {
                    const int neighbour = x + 1 < plane.extent(1) ? x + 1 : x - 1;
                    gradient(y, x) = std::min(255, gradient(y, x) + std::abs(plane(y, x) - plane(y, neighbour)));
                }
            }
        }
    }
}
