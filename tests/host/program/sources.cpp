// Kernel source as programs really put it together. Each piece has one bad access.
#include <fstream>
#include <sstream>
#include <vector>

#include "stage.hpp"

#define AS_TEXT(...) #__VA_ARGS__

namespace stage {
namespace {

std::string contentsOf(const std::string& file) {
    std::ostringstream contents;
    contents << std::ifstream(file).rdbuf();
    return contents.str();
}

const char* const inLiterals =
    "kernel void in_literals(global int* cells) {\n"
    "    const size_t i = get_global_id(0);  // \"quoted\"\n"
    // expect out-of-bounds/object: `cells`
    "    cells[i + 1] = 2;\n"
    "}\n";

// clang-format off
const char* const inMacro = AS_TEXT(
    kernel void in_macro(global int* bins) {
        const size_t i = get_global_id(0);
        // expect out-of-bounds/object: `bins`
        bins[2 * i] = 3;
    }
);
// clang-format on

std::string withValue(int value) {
    return "\nkernel void with_value(global int* slots) {\n"
           "    const int shift = " +
           std::to_string(value) +
           ";\n"
           // expect out-of-bounds/object: `slots`
           "    slots[get_global_id(0) + shift] = 4;\n"
           "}\n";
}

}  // namespace

void sources(const std::string& folder) {
    const std::string joined = contentsOf(folder + "/helpers.cl") + contentsOf(folder + "/caller.cl") + withValue(5);
    std::vector<const char*> strings{inLiterals, inMacro, joined.c_str()};
    program = clCreateProgramWithSource(context, strings.size(), strings.data(), nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    for (const char* name : {"in_literals", "in_macro", "with_value", "from_files"}) {
        // note: the kernel is launched here
        LAUNCH(kernelOf(name, {zeros()}), count);
    }
    clFinish(queue);
}

}  // namespace stage
