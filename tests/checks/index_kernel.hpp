#pragma once

#include <string>

namespace clcheck::test {

/// A random kernel whose addresses, branches and loops come mostly from ids and sizes, as the host proves them. Whether
/// a launch has a fault depends on its sizes. Its parameters are three buffers of `int`, which are read, written and
/// both, then the number of the case that runs, and the scalars `n` and `m`.
struct IndexKernel {
    static constexpr int largestGroup = 16;

    std::string text;
    int cases = 1;
};

IndexKernel indexKernel(unsigned seed);

}  // namespace clcheck::test
