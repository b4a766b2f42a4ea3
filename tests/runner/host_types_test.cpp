#include "engine/examine/host_types.hpp"
#include "core/data/shape.hpp"

#include <gtest/gtest.h>

namespace clcheck {
namespace {

/// "error", "warning" or "silent". A type that is not OpenCL's stands for a struct.
std::string outcomeFor(const std::string& host, const std::string& kernel, const Shape& shape = {8},
                       bool isCast = false, bool byValue = false) {
    const auto element = ElementLayout::of(*parseElementType(host));
    const std::size_t size = volumeOf(shape, element.size);
    const Array contents{*element.type, shape, std::vector<std::byte>(size, std::byte{0xff})};
    const Recording recording{{{.name = "a", .element = element, .contents = contents, .byteCount = size}}};
    const Parameter parameter{
        .name = "a", .type = {kernel, parseElementType(kernel)}, .isCast = isCast, .location = {"k.cl", 2}};
    const Binding binding = byValue ? Binding(HostValue{"a", element, contents}) : Binding(BufferBinding{0, 0, size});
    const auto findings = checkHostTypes(recording, {{"k", {parameter}}, {binding}}, 6);
    if (findings.empty()) {
        return "silent";
    }
    EXPECT_EQ(findings[0].location, parameter.location);
    return findings[0].severity == Severity::Error ? "error" : "warning";
}

TEST(HostTypes, FloatAgainstIntegerAndWidthAreErrors) {
    EXPECT_EQ(outcomeFor("float", "int"), "error");
    EXPECT_EQ(outcomeFor("uint", "float4"), "error");
    EXPECT_EQ(outcomeFor("double", "float"), "error");
    EXPECT_EQ(outcomeFor("short", "int"), "error");
    EXPECT_EQ(outcomeFor("float", "half"), "error");
    EXPECT_EQ(outcomeFor("int", "uchar"), "error");
}

TEST(HostTypes, WhatCorrectProgramsDoIsSilent) {
    EXPECT_EQ(outcomeFor("float", "float4"), "silent");
    EXPECT_EQ(outcomeFor("int", "uint"), "silent");
    EXPECT_EQ(outcomeFor("uchar", "float"), "silent");
    EXPECT_EQ(outcomeFor("float", "void"), "silent");
    EXPECT_EQ(outcomeFor("float", "Particle"), "silent");
    EXPECT_EQ(outcomeFor("ushort", "half"), "silent");
    EXPECT_EQ(outcomeFor("half", "ushort"), "silent");
    EXPECT_EQ(outcomeFor("float", "uchar", {8}, true), "silent");
}

TEST(HostTypes, PackedTriplesAreAWarning) {
    EXPECT_EQ(outcomeFor("float", "float3", {18}), "warning");
    EXPECT_EQ(outcomeFor("uchar", "uchar3", {8, 3}), "warning");
    EXPECT_EQ(outcomeFor("float", "float3", {3, 4}), "silent");
    EXPECT_EQ(outcomeFor("float", "float3", {24}), "silent");
    EXPECT_EQ(outcomeFor("float3", "float3", {3}), "silent");
}

TEST(HostTypes, ScalarsAreHeldToTheSameRules) {
    EXPECT_EQ(outcomeFor("int", "float", {1}, false, true), "error");
    EXPECT_EQ(outcomeFor("uchar", "int", {1}, false, true), "error");
    EXPECT_EQ(outcomeFor("int", "uint", {1}, false, true), "warning");
    EXPECT_EQ(outcomeFor("int", "int", {1}, false, true), "silent");
}

}  // namespace
}  // namespace clcheck
