#include <clcheck/reference.hpp>

void reference(clcheck::Args& args) {
    const auto a = args.input<float>("a");
    const auto b = args.input<float>("b");
    const auto c = args.output<float>("c");
    for (int row = 0; row < c.extent(0); ++row) {
        for (int column = 0; column < c.extent(1); ++column) {
            double sum = 0;
            for (int k = 0; k < a.extent(1); ++k) {
                sum += static_cast<double>(a(row, k)) * b(k, column);
            }
            c(row, column) = static_cast<float>(sum);
        }
    }
}
