#pragma once

#include "tests/layer/exec_fixture.hpp"

namespace clcheck {

/// For tests that build their own small program.
class OwnProgram : public Exec {
protected:
    /// The statements have the functions of `hosts/setup.h`, `make(name)` and `launch(kernel, group)`.
    ExecResult runC(const std::string& statements, Words options = {}) {
        writeFileAtomically(path("app.c"), R"(#include "setup.h"
            cl_kernel make(const char* name) {
                return build_kernel("kernel void one(global int* a) { a[get_global_id(0)] = 1; }"
                                    "kernel void two(global int* a) { a[get_global_id(0)] = 2; }", name);
            }
            cl_int launch(cl_kernel kernel, size_t group) {
                cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
                clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
                return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){16}, &group, 0, NULL, NULL);
            }
            void buildBroken(void) {
                const char* source = "kernel void three() { error }";
                clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 0, NULL, "", NULL, NULL);
            }
            int main(void) { set_up(); const size_t tooLarge = 1 << 20; )" +
                                               statements + " return clFinish(queue); }");
        const ProcessResult build =
            runProcess({C_COMPILER, "-g", path("app.c"), "-I", std::string(CLCHECK_SOURCE_DIR) + "/hosts", "-o",
                        path("app"), "-lOpenCL"});
        EXPECT_EQ(build.status, 0) << build.errors;
        options.insert(options.end(), {"--junit", path("a.xml"), "--", path("app")});
        return clcheck("exec", options);
    }
};

}  // namespace clcheck
