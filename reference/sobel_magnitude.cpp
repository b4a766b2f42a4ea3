// Sobel gradients, positive to the right and to the top, and their length rounded to the nearest integer.
// All three are 0 on the border.
#include <clcheck/reference.hpp>
#include <cmath>

void reference(clcheck::Args& args) {
    const auto image = args.input<int>("image");
    const auto gradientX = args.output<int>("gradient_x");
    const auto gradientY = args.output<int>("gradient_y");
    const auto magnitude = args.output<int>("magnitude");
    for (int y = 1; y + 1 < image.extent(0); ++y) {
        for (int x = 1; x + 1 < image.extent(1); ++x) {
            const auto column = [&](int at) { return image(y - 1, at) + 2 * image(y, at) + image(y + 1, at); };
            const auto row = [&](int at) { return image(at, x - 1) + 2 * image(at, x) + image(at, x + 1); };
            gradientX(y, x) = column(x + 1) - column(x - 1);
            gradientY(y, x) = row(y - 1) - row(y + 1);
            magnitude(y, x) = static_cast<int>(std::lround(std::hypot(gradientX(y, x), gradientY(y, x))));
        }
    }
}
