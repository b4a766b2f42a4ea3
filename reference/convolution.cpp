// A true convolution, so the weights are mirrored. The image's edges are repeated, and the result saturates.
#include <algorithm>
#include <clcheck/reference.hpp>
#include <cstdint>

void reference(clcheck::Args& args) {
    const auto image = args.input<std::uint8_t>("image");
    const auto weights = args.input<int>("weights");
    const auto result = args.output<std::uint8_t>("result");
    const auto extended = [&](std::int64_t y, std::int64_t x) {
        return image(std::clamp<std::int64_t>(y, 0, image.extent(0) - 1),
                     std::clamp<std::int64_t>(x, 0, image.extent(1) - 1));
    };
    for (int y = 0; y < image.extent(0); ++y) {
        for (int x = 0; x < image.extent(1); ++x) {
            int sum = 0;
            for (int i = 0; i < 3; ++i) {
                for (int j = 0; j < 3; ++j) {
                    sum += weights(2 - i, 2 - j) * extended(y + i - 1, x + j - 1);
                }
            }
            result(y, x) = std::clamp(sum, 0, 255);
        }
    }
}
