#include <clcheck/reference.hpp>

void reference(clcheck::Args& args) {
    const auto source = args.input<float>("source");
    const auto target = args.output<float>("target");
    for (int y = 0; y < source.extent(0); ++y) {
        for (int x = 0; x < source.extent(1); ++x) {
            target(x, y) = source(y, x);
        }
    }
}
