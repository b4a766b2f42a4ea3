#include "cases/read/make_recording.hpp"

#include <set>

#include "case_folder.hpp"

namespace clcheck {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

Parameter parameterOf(const char* name, ParameterKind kind, const std::string& type) {
    if (type == "Item") {
        return {.name = name,
                .kind = kind,
                .type = {type, {}, {{"tag", {Scalar::UChar}, 0}, {"at.xy", {Scalar::Int}, 4, 2}}, 12}};
    }
    const auto element = parseElementType(type);
    return {.name = name, .kind = kind, .type = {type, element, {}, element ? element->size() : 0}};
}

class Recordings : public CaseFolder {
protected:
    Recording make(const std::string& arguments, const std::vector<Parameter>& parameters,
                   const Overrides& overrides = {}) {
        return makeRecording(variantOf("[args]\n" + arguments, overrides), {{"k", parameters}}, 1 << 20);
    }

    RecordedBuffer buffer(const std::string& type, const std::string& entry, const Overrides& overrides = {}) {
        return make("a = " + entry, {parameterOf("a", ParameterKind::Buffer, type)}, overrides).buffers.at(0);
    }

    template <typename T>
    std::vector<T> contents(const std::string& type, const std::string& entry) {
        return valuesOf<T>(buffer(type, entry).contents.bytes);
    }

    template <typename T>
    std::vector<T> value(const std::string& type, const std::string& entry) {
        return valuesOf<T>(
            make("a = " + entry, {parameterOf("a", ParameterKind::Value, type)}).values.at(0).contents.bytes);
    }
};

TEST_F(Recordings, RandomContentsCoverTheirRangeAndFollowTheSeed) {
    const auto small = contents<int>("int", "{ shape = 500, range = [-2, 2] }");
    EXPECT_THAT(std::set(small.begin(), small.end()), ElementsAre(-2, -1, 0, 1, 2));
    const auto bytes = contents<signed char>("char", "{ shape = 9000 }");
    EXPECT_EQ(std::set(bytes.begin(), bytes.end()).size(), 256U);
    const auto floats = contents<float>("float4", "{ shape = 500 }");
    EXPECT_THAT(floats, testing::AllOf(Each(testing::FloatNear(0, 1)), testing::Contains(testing::Lt(-0.9))));
    EXPECT_NE(buffer("int", "{ shape = 9 }").contents.bytes,
              buffer("int", "{ shape = 9 }", {.seed = 2}).contents.bytes);
}

TEST_F(Recordings, RandomContentsStayTheSameFromVersionToVersion) {
    EXPECT_THAT(contents<unsigned char>("uchar", "{ shape = 4 }"), ElementsAre(246, 203, 135, 66));
}

TEST_F(Recordings, OtherFills) {
    EXPECT_THAT(contents<int>("int3", "{ shape = 2, fill = 'iota' }"), ElementsAre(0, 1, 2, 0, 3, 4, 5, 0));
    EXPECT_THAT(contents<int>("int", "{ shape = 5, fill = 'iota', range = [-1, 1] }"), ElementsAre(-1, 0, 1, -1, 0));
    EXPECT_THAT(contents<std::uint16_t>("half", "{ shape = 2, fill = 1.5 }"), Each(0x3e00));
    const auto edges = contents<int>("int", "{ shape = 900, fill = 'edges', range = [0, 200] }");
    EXPECT_THAT(std::set(edges.begin(), edges.end()), ElementsAre(0, 1, 127, 128, 199, 200));
}

TEST_F(Recordings, PitchedRowsHaveJunkBetweenThem) {
    const RecordedBuffer pitched = buffer("uchar", "{ shape = [2, 2], pitch = 3, values = [[1, 2], [3, 4]] }");
    EXPECT_THAT(pitched.contents.shape, ElementsAre(2, 3));
    EXPECT_THAT(valuesOf<char>(pitched.contents.bytes), ElementsAre(1, 2, 0x5a, 3, 4, 0x5a));
    EXPECT_THAT(valuesOf<char>(pitched.withoutPitch(pitched.contents.bytes).bytes), ElementsAre(1, 2, 3, 4));
}

TEST_F(Recordings, ValuesTakeTheKernelsTypeOrTheHosts) {
    EXPECT_THAT(value<float>("float2", "3"), ElementsAre(3, 3));
    EXPECT_THAT(value<int>("float", "{ type = 'int', value = 3 }"), ElementsAre(3));
    EXPECT_THAT(value<std::uint64_t>("ulong", "'18446744073709551615'"), ElementsAre(~0ULL));
    EXPECT_THAT(value<int>("Item", "{ value = { at = { xy = [5, 6] } } }"), ElementsAre(0, 5, 6));
    EXPECT_THAT(value<int>("Item", "{ bytes = '01000000 02000000 00010000' }"), ElementsAre(1, 2, 256));
}

TEST_F(Recordings, StructBuffers) {
    EXPECT_THAT(contents<int>("Item", "{ values = [{ tag = 1 }, { tag = 2, 'at.xy' = 7 }] }"),
                ElementsAre(1, 0, 0, 2, 7, 7));
    EXPECT_THAT(contents<int>("Item", "{ shape = 2, fill = 9, fields = { tag = { fill = 'iota' } } }"),
                ElementsAre(0, 9, 9, 1, 9, 9));
    EXPECT_THAT(buffer("Item", "{ shape = 2 }").contents.shape, ElementsAre(2, 12));
}

TEST_F(Recordings, SharedNullAndPartlyWrittenBuffers) {
    write("mask.raw", std::string("\1\0\7\0", 4));
    const auto pointer = [](const char* name) { return parameterOf(name, ParameterKind::Buffer, "short"); };
    const Recording recording = make(
        "pool = { shape = 4, written = 'mask.raw' }\na = 'pool'\nb = { buffer = 'pool', offset = 3 }\nc = { null = "
        "true }",
        {pointer("a"), pointer("b"), pointer("c")});
    const auto& bindings = recording.launches[0].bindings;
    ASSERT_EQ(recording.buffers.size(), 1U);
    EXPECT_THAT(recording.buffers[0].written, ElementsAre(1, 1, 0, 0, 1, 1, 0, 0));
    EXPECT_EQ(std::get<BufferBinding>(bindings[0]).size, 8U);
    EXPECT_EQ(std::get<BufferBinding>(bindings[1]).offset, 6U);
    EXPECT_TRUE(std::holds_alternative<NullSpec>(bindings[2]));
}

TEST_F(Recordings, WhatDoesNotFitTheKernelIsExplained) {
    const std::vector<Parameter> parameters{parameterOf("data", ParameterKind::Buffer, "uchar"),
                                            parameterOf("count", ParameterKind::Value, "uint")};
    const std::vector<std::pair<std::string, std::string>> examples{
        {"data = { shape = 1 }\ncuont = 1", ":5: the kernel k has no parameter 'cuont'; did you mean 'count'?"},
        {"data = { shape = 1 }", ":3: [args] has no entry for the parameter 'count'"},
        {"data = 3\ncount = 1", ":4: data: the kernel takes a buffer"},
        {"data = { shape = 1 }\ncount = { shape = 1 }", ":5: count: the kernel takes a `uint` by value"},
        {"data = { shape = 1 }\ncount = -1", ":5: count: -1 does not fit `uint`"},
        {"data = { shape = 1 }\ncount = 0.5", "0.5 does not fit `uint`"},
        {"data = {}\ncount = 1", "the buffer needs a size"},
        {"data = { values = [256] }\ncount = 1", "256 does not fit `uchar`"},
        {"data = { shape = 1, range = [0, 256] }\ncount = 1", "256 does not fit `uchar`"},
        {"data = { shape = 3, values = [1, 2] }\ncount = 1", "the shape [3] has 3 elements, but the data has 2"},
        {"data = { shape = 3, pitch = 2 }\ncount = 1", "less than a row"},
        {"data = { shape = 2000000 }\ncount = 1", "the device's limit"},
        {"p = { shape = 4 }\ndata = { buffer = 'p', offset = 2, size = 3 }\ncount = 1", "do not lie in 'p'"}};
    for (const auto& example : examples) {
        EXPECT_THAT(refusalOf([&] { make(example.first, parameters); }), HasSubstr(example.second));
    }
}

TEST_F(Recordings, AnImageOfBytesMustSayHowItIsRead) {
    const std::vector<Parameter> image{parameterOf("a", ParameterKind::Image, "image2d_t")};
    EXPECT_THAT(refusalOf([&] { make("a = { type = 'uchar4', shape = [2, 2] }", image); }), HasSubstr("unorm_int8"));
    EXPECT_EQ(
        make("a = { type = 'uchar2', shape = [2, 2], channel_type = 'CL_UNORM_INT8' }", image).buffers[0].image->name(),
        "rg, unorm_int8");
}

}  // namespace
}  // namespace clcheck
