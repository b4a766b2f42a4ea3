#pragma once

#include <clcheck/kernel_test.hpp>
#include <filesystem>
#include <string>

namespace clcheck {

std::filesystem::path sourceOf(const detail::TestLaunch& launch);

/// The case that a test stands for. It names the data files that the functions below give.
std::string testCaseText(const detail::TestLaunch& launch, bool hasExpected);

inline std::string inputFileOf(const std::string& name) {
    return name + ".raw";
}

inline std::string expectedFileOf(const std::string& name) {
    return name + ".expected.raw";
}

inline std::string actualFileOf(const std::string& name) {
    return name + ".actual.raw";
}

/// In elements.
std::vector<std::size_t> shapeOf(const detail::TestData& data);

/// Such as "float4". Empty for a struct.
std::string typeNameOf(detail::TypeTag type);

}  // namespace clcheck
