#include <clcheck/reference.hpp>
#include <cstddef>

void reference(clcheck::Args& args) {
    const auto values = args.input<int>("values");
    const auto sums = args.output<int>("sums");
    int total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        total += values[i];
        sums[i] = total;
    }
}
