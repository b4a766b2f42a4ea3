// Each output is the sum of its row up to and including its column.
#include <clcheck/reference.hpp>
#include <cstdint>

namespace {

template <typename Sum>
void integrateRows(clcheck::View<const std::uint8_t> image, clcheck::View<Sum> sums) {
    for (int y = 0; y < image.extent(0); ++y) {
        Sum total = 0;
        for (int x = 0; x < image.extent(1); ++x) {
            total += image(y, x);
            sums(y, x) = total;
        }
    }
}

}  // namespace

void reference(clcheck::Args& args) {
    const auto image = args.input<std::uint8_t>("image");
    if (args.holds<float>("sums")) {
        integrateRows(image, args.output<float>("sums"));
    } else {
        integrateRows(image, args.output<std::int32_t>("sums"));
    }
}
