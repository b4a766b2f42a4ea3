// Sorts and sums with Boost.Compute, at a size for its single-work-item kernels and at one for its parallel ones.

#include <algorithm>
#include <boost/compute.hpp>
#include <iostream>
#include <random>
#include <vector>

int main() {
    namespace compute = boost::compute;
    std::mt19937 random(1);
    for (const std::size_t size : {20, 20'000}) {
        std::vector<int> numbers(size);
        std::generate(numbers.begin(), numbers.end(), [&] { return random() % 1000; });
        compute::vector<int> onDevice(numbers);
        compute::sort(onDevice.begin(), onDevice.end());
        compute::copy(onDevice.begin(), onDevice.end(), numbers.begin());
        std::cout << std::is_sorted(numbers.begin(), numbers.end()) << ' '
                  << compute::accumulate(onDevice.begin(), onDevice.end(), 0) << '\n';
    }
}
