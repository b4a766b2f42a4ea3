#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string>

// An OpenCL program full of mistakes, and of the correct forms nearest to them. A comment says what must be reported on
// the line below it, and no other line may have a finding:
//
//     // expect RULE: words of the message
//     // note: words of a note that points there

namespace stage {

inline constexpr std::size_t count = 64;
inline constexpr std::size_t bytes = count * sizeof(int);
inline constexpr std::size_t side = 8;
inline constexpr std::array<std::size_t, 3> corner{0, 0, 0};
inline constexpr std::array<std::size_t, 3> allPixels{side, side, 1};

using Numbers = std::array<int, count>;

inline cl_device_id device;
inline cl_context context;
inline cl_command_queue queue;
inline cl_program program;

extern const char* const kernelSource;

cl_command_queue newQueue(cl_command_queue_properties properties = 0);
/// Of `count` zeros.
cl_mem zeros(cl_mem_flags flags = CL_MEM_READ_WRITE);
/// Of `side` by `side` pixels with one byte in each of four channels.
cl_mem blackImage(cl_mem_flags flags = CL_MEM_READ_WRITE);
cl_mem subBuffer(cl_mem whole, std::size_t offset, std::size_t size, cl_mem_flags flags = 0);
/// With these as its first arguments.
cl_kernel kernelOf(const char* name, std::initializer_list<cl_mem> memory);
/// `mark`, which writes every `step`th element from `first` on.
cl_kernel marker(cl_mem buffer, int first = 0, int step = 1);
bool deviceHas(cl_device_info query, cl_bitfield wanted);
/// Ends the program unless the condition holds.
void require(bool condition);
/// Ends the program with status 77 unless the device has what the scenario needs.
void skipUnless(bool isSupported);

void accessRules();
void failures();
void hiddenOrder();
void hostCode();
void history();
void hostMemory();
void lifetimes();
void ordering();
void sources(const std::string& folder);
void sharedMemory(const std::string& folder);
void unifiedMemory(const std::string& folder);
void bindings();
void endings(const std::string& how);

}  // namespace stage

// Macros, so that a call's line is that of the scenario.
#define LAUNCH_IN(queue, kernel, items) \
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, std::array<size_t, 1>{items}.data(), nullptr, 0, nullptr, nullptr)
#define LAUNCH(kernel, items) LAUNCH_IN(stage::queue, kernel, items)
#define READ(queue, buffer, blocks, size, to) \
    clEnqueueReadBuffer(queue, buffer, blocks, 0, size, to, 0, nullptr, nullptr)
#define WRITE(queue, buffer, blocks, size, from) \
    clEnqueueWriteBuffer(queue, buffer, blocks, 0, size, from, 0, nullptr, nullptr)
#define FILL(queue, buffer, offset, size, event) \
    clEnqueueFillBuffer(queue, buffer, "\0\0\0", 4, offset, size, 0, nullptr, event)
#define MAP(buffer, flags, offset, size) \
    clEnqueueMapBuffer(stage::queue, buffer, CL_TRUE, flags, offset, size, 0, nullptr, nullptr, nullptr)
#define UNMAP(buffer, pointer) clEnqueueUnmapMemObject(stage::queue, buffer, pointer, 0, nullptr, nullptr)
