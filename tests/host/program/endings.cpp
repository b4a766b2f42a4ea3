// A probe that the program handles, and then one of the ways in which it can go on.
#include <cstdlib>

#include "stage.hpp"

namespace stage {

void endings(const std::string& how) {
    clCreateKernel(program, "faster_mark", nullptr);
    if (how != "launches-nothing") {
        LAUNCH(marker(zeros(), 1), count);
    }
    if (how == "ignores") {
        READ(queue, zeros(), CL_TRUE, 2 * bytes, Numbers{}.data());
    }
    if (how == "dies" && clCreateBuffer(context, CL_MEM_READ_WRITE, 0, nullptr, nullptr) == nullptr) {
        std::abort();
    }
    if (how == "hangs") {
        LAUNCH(kernelOf("spin", {zeros()}), 1);
    }
    if (how == "passes-null") {
        clEnqueueTask(queue, nullptr, 0, nullptr, nullptr);
    }
    if (how == "passes-host-pointer") {
        Numbers cells{};
        LAUNCH(marker(reinterpret_cast<cl_mem>(cells.data())), count);
    }
    clFinish(queue);
}

}  // namespace stage
