#pragma once

#include "../cli/project.hpp"

namespace clcheck {

class FixCommand : public Project {
protected:
    /// The budget is so large that no result depends on the machine's speed.
    [[nodiscard]] Fix search(const std::string& arguments, int status) const {
        const ProcessResult result = shell("clcheck fix --budget 3000 --timeout 200 --json results.json " + arguments);
        EXPECT_EQ(result.status, status) << result.output << result.errors;
        return results().back().fix.value();
    }

    /// A case for `body`, which has `src`, `dst`, `n` and the id `i`.
    void writeCase(const std::string& body, const std::string& top = "", const std::string& ofOutput = "") const {
        write("k.cl",
              "kernel void k(global const int* src, global int* dst, int n) {\n"
              "    int i = get_global_id(0);\n" +
                  body + "\n}\n");
        write("k.toml", top + R"(
source = "k.cl"
global = [4]
local = [4]
[args]
src = { values = [3, 9, 4, 20] }
n = 4
dst = { shape = 4, role = "out")" +
                            ofOutput + " }\n");
    }

    /// A case for scale.cl, whose size may change.
    void writeCaseWithReference() const {
        write("scale.cpp", R"(#include <clcheck/reference.hpp>
void reference(clcheck::Args& args) {
    for (int i = 0; i < args.param("n"); ++i) args.output<int>("dst")[i] = args.input<int>("src")[i] * 2;
})");
        write("scale.toml", R"toml(source = "scale.cl"
reference = "scale.cpp"
global = ["round_up(n, 4)"]
local = [4]
[params]
n = { value = 2, choices = [2, 3, 9] }
[args]
src = { shape = "n", range = [-99, 99] }
dst = { shape = "n", role = "out" }
factor = 2
n = "n"
)toml");
    }
};

}  // namespace clcheck
