// random_host SEED [FAULT] is an ordinary OpenCL program, which knows nothing of clcheck. Without a fault it is correct
// by construction, and prints hashes of all that it reads back. An odd seed puts the fault after hundreds of launches.

#include <cstdlib>
#include <fstream>
#include <future>
#include <iostream>
#include <numeric>
#include <sstream>

#include "worker.hpp"

#include "tests/layer/host/test_device.hpp"

namespace random_host {
namespace {

Shared setUp(std::size_t length) {
    const cl::Context context(clcheck::testDevice());
    std::ostringstream source;
    source << std::ifstream(RANDOM_KERNELS).rdbuf();
    cl::Program program(context, source.str());
    program.build("-cl-fast-relaxed-math");
    Values table(64);
    std::iota(table.begin(), table.end(), 0);
    std::swap(table[0], table[1]);
    return {context, program,
            cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table.size() * sizeof(cl_uint), table.data()),
            length};
}

void runProgram(unsigned seed, const std::string& fault) {
    Dice dice(seed);
    // Large launches take other ways through clcheck than small ones.
    const Shared shared = setUp(dice.oneIn(4) ? 20480 : 512);
    const std::size_t threads = 1 + dice.below(3);
    const std::size_t culprit = dice.below(threads);
    std::vector<std::future<std::string>> outputs;
    for (std::size_t index = 0; index < threads; ++index) {
        const auto policy = index == 0 ? std::launch::deferred : std::launch::async;
        outputs.push_back(std::async(policy, [&, index, ownSeed = dice.word()] {
            return Worker(shared, ownSeed).run(index == culprit ? fault : "", seed % 2 == 1);
        }));
    }
    for (auto& output : outputs) {
        std::cout << output.get();
    }
}

}  // namespace
}  // namespace random_host

int main(int count, char** arguments) try {
    if (count < 2) {
        std::cerr << "usage: random_host SEED [FAULT]\n";
        return 2;
    }
    random_host::runProgram(std::stoul(arguments[1]), count > 2 ? arguments[2] : "");
} catch (const cl::Error& error) {
    std::cerr << error.what() << " failed with " << error.err() << '\n';
    return 70;
}
