#include <algorithm>
#include <clcheck/reference.hpp>
#include <cstdint>

void reference(clcheck::Args& args) {
    const auto src = args.input<std::uint8_t>("src");
    const auto dst = args.output<std::uint8_t>("dst");
    const auto width = args.param("width");
    for (int y = 0; y < args.param("height"); ++y) {
        for (std::int64_t x = 0; x < width; ++x) {
            dst(y, x) = (src(y, x) + src(y, std::min(x + 1, width - 1))) / 2;
        }
    }
}
