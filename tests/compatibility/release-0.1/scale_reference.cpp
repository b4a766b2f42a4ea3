// What `scale` should compute, in plain C++. Write it from the task, not from the kernel.
#include <clcheck/reference.hpp>
#include <cmath>
#include <cstdint>

void reference(clcheck::Args& args) {
    const auto src = args.input<std::int32_t>("src");
    auto dst = args.output<std::int32_t>("dst");
    const auto factor = args.scalar<std::int32_t>("factor");
    const auto n = args.scalar<std::int32_t>("n");

    // A view takes a flat index, view[i], or one per dimension, view(y, x). args.param("NAME") is a param.
    for (std::size_t i = 0; i < dst.size(); ++i) {
        // dst[i] = ...;
    }
}
