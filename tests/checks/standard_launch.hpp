#pragma once

#include <filesystem>

#include "tests/checks/test_kernel.hpp"

// The launch that README.md describes, and the files of kernels that get it.
namespace clcheck::test {

std::vector<Argument> standardArguments(const TestKernel& kernel);
Range standardRange();

std::filesystem::path kernelFolder(const std::string& name);
std::vector<std::string> kernelNamesIn(const std::string& folder);

}  // namespace clcheck::test
