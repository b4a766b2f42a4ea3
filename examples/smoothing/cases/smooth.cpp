#include <clcheck/reference.hpp>

void reference(clcheck::Args& args) {
    const auto samples = args.input<float>("samples");
    const auto smoothed = args.output<float>("smoothed");
    const int count = args.scalar<int>("count");
    for (int i = 0; i < count; ++i) {
        const float before = samples[i > 0 ? i - 1 : i];
        const float after = samples[i + 1 < count ? i + 1 : i];
        smoothed[i] = (before + samples[i] + after) / 3;
    }
}
