#include <clcheck/reference.hpp>
#include <cstddef>

void reference(clcheck::Args& args) {
    const auto data = args.input<int>("data");
    const auto total = args.output<int>("total");
    for (std::size_t i = 0; i < data.size(); ++i) {
        total[0] += data[i];
    }
}
