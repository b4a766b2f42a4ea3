#include <clcheck/reference.hpp>
#include <cstddef>
#include <cstdint>

void reference(clcheck::Args& args) {
    const auto pixels = args.input<std::uint8_t>("pixels");
    const auto bins = args.inout<std::uint32_t>("bins");
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        ++bins[pixels[i]];
    }
}
