#include <algorithm>
#include <clcheck/reference.hpp>
#include <cmath>
#include <vector>

void reference(clcheck::Args& args) {
    const int width = args.scalar<int>("width");
    const int height = args.scalar<int>("height");
    const auto image = args.input<float>("image");
    auto result = args.output<float>("result");
    for (int y = 0; y < height; ++y) {
        std::vector<double> details(width);
        double peak = 0;
        for (int x = 0; x < width; ++x) {
            double sum = 0;
            for (int near = 0; near < 9; ++near) {
                sum += image(std::clamp(y + near / 3 - 1, 0, height - 1), std::clamp(x + near % 3 - 1, 0, width - 1));
            }
            details[x] = image(y, x) - sum / 9;
            peak = std::max(peak, std::abs(details[x]));
        }
        for (int x = 0; x < width; ++x) {
            const double sharpened = image(y, x) + args.scalar<float>("gain") * details[x] / (peak + 0.25);
            result(y, x) = static_cast<float>(std::clamp(sharpened, 0.0, 1.0));
        }
    }
}
