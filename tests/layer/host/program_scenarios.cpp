#include <filesystem>
#include <fstream>
#include <iostream>

#include "rig.hpp"

namespace host {
namespace {

/// Loads the binary from the file, or else saves it there.
void cachedBinary(const Words& words) {
    Rig rig;
    if (const std::string saved = contentsOf(words.at(0)); !saved.empty()) {
        rig.program = cl::Program(rig.context, {rig.device}, cl::Program::Binaries{{saved.begin(), saved.end()}});
        rig.program.build();
        rig.overrun();
        return;
    }
    rig.overrun();
    const auto binary = rig.program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    std::ofstream(words.at(0), std::ios::binary) << std::string(binary.begin(), binary.end());
}

cl::Program compiled(const Rig& rig, const char* source, const char* options) {
    const cl::Program header(rig.context, std::string("int fetch(global const int* from, size_t index);\n"));
    const char* headerName = "lib/fetch.h";
    cl::Program unit(rig.context, std::string(source));
    if (const cl_int status =
            clCompileProgram(unit(), 0, nullptr, options, 1, &header(), &headerName, nullptr, nullptr)) {
        throw cl::Error(status, "clCompileProgram");
    }
    return unit;
}

/// Reads as many elements ahead as the word says.
void linked(const Words& words) {
    Rig rig;
    const char* library = R"(#include "lib/fetch.h"
        int fetch(global const int* from, size_t index) {
            return from[index + AHEAD];
        })";
    const char* entry = R"(#include "lib/fetch.h"
        kernel void add_one(global const int* src, global int* dst) {
            dst[get_global_id(0)] = fetch(src, get_global_id(0)) + 1;
        })";
    rig.program =
        cl::linkProgram({compiled(rig, library, ("-DAHEAD=" + words.at(0)).c_str()), compiled(rig, entry, "")});
    const cl::Buffer dst = rig.filled();
    rig.addOne(rig.filled(), dst);
    rig.print(dst);
}

/// Like a tuner, it builds one source with two headers. Both are gone by the time of the launches.
void changingHeader(const Words& words) {
    const std::string source = R"(#include "step.h"
        kernel void add_one(global const int* src, global int* dst) { dst[get_global_id(0)] = next(src); })";
    std::filesystem::current_path(words.at(0));
    std::filesystem::create_directory("tuning");
    std::vector<Rig> rigs(2, Rig());
    for (int step = 0; step < 2; ++step) {
        std::ofstream("tuning/step.h") << "int next(global const int* from) {\n  return from[get_global_id(0) + "
                                       << step << "];\n}\n";
        rigs[step].program = cl::Program(rigs[step].context, source);
        rigs[step].program.build("-I tuning");
    }
    std::filesystem::remove_all("tuning");
    std::filesystem::current_path("/");
    for (const Rig& rig : rigs) {
        const cl::Buffer dst = rig.filled();
        rig.addOne(rig.filled(counting(std::stoi(words.at(1)))), dst);
        rig.print(dst);
    }
}

}  // namespace

Scenarios programScenarios() {
    return {{"cached-binary", cachedBinary}, {"linked", linked}, {"changing-header", changingHeader}};
}

}  // namespace host
