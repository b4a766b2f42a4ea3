#include <clcheck/gtest.hpp>
#include <numeric>
#include <vector>

TEST(Smooth, LeavesARampAloneExceptAtItsEnds) {
    std::vector<float> ramp(100);
    std::iota(ramp.begin(), ramp.end(), 0.0F);
    std::vector<float> smoothed(ramp.size());

    clcheck::KernelTest test("kernels/smooth.cl");
    test.global({128}).local({64}).input("samples", ramp).output("smoothed", smoothed).scalar("count", 100);

    clcheck::expectCorrect(test, [&](clcheck::Args& args) {
        const auto expected = args.output<float>("smoothed");
        for (std::size_t i = 0; i < ramp.size(); ++i) {
            expected[i] = ramp[i];
        }
        expected[0] += 1.0F / 3;
        expected[99] -= 1.0F / 3;
    });
    EXPECT_NEAR(smoothed[50], 50, 1e-4);
}
