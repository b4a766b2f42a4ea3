#include "diagnose/compare/launch_difference.hpp"

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>

namespace clcheck {
namespace {

Parameter pointerTo(std::string_view name, bool isCast = false) {
    const ElementType type = parseElementType(name).value();
    return {.type = {.element = type, .size = type.size()}, .isCast = isCast};
}

template <typename Value>
Agreement agreementOf(const std::vector<Value>& checked, const std::vector<Value>& plain, const Parameter& parameter,
                      KernelEffects effects = {}) {
    const std::vector<Value> before(plain.size());
    const auto bytes = [](const std::vector<Value>& values) { return std::as_bytes(std::span(values)); };
    return compareLaunches({bytes(before), bytes(checked), bytes(plain)}, parameter, {.effects = effects}).agreement;
}

constexpr KernelEffects withFloats{.usesFloats = true};

TEST(LaunchDifference, WithoutFloatsOneUnitCounts) {
    EXPECT_EQ(agreementOf<int>({5, 1000000}, {5, 1000000}, pointerTo("int")), Agreement::Same);
    EXPECT_EQ(agreementOf<int>({5, 1000001}, {5, 1000000}, pointerTo("int")), Agreement::Different);
    EXPECT_EQ(agreementOf<int>({5, 1000001}, {5, 1000000}, pointerTo("uchar", true)), Agreement::Different);
}

TEST(LaunchDifference, FloatsMayDifferByRounding) {
    for (const Parameter& parameter : {pointerTo("float"), pointerTo("uchar", true), Parameter{}}) {
        const auto with = [&](float third, float fourth) {
            return agreementOf<float>({NAN, 2, third, fourth}, {-NAN, 2, 3, 0}, parameter, withFloats);
        };
        EXPECT_EQ(with(3.0000005F, 1e-7F), Agreement::Same);
        EXPECT_EQ(with(3.001F, 0), Agreement::Doubtful);
        EXPECT_EQ(with(3.5F, 0), Agreement::Different);
        EXPECT_EQ(with(INFINITY, 0), Agreement::Different);
    }
}

TEST(LaunchDifference, AHugeMarkerHidesNothing) {
    std::vector<float> plain(64, 1);
    std::vector<float> checked(64, 2);
    plain[0] = checked[0] = FLT_MAX;
    EXPECT_EQ(agreementOf(checked, plain, pointerTo("float"), withFloats), Agreement::Different);
}

TEST(LaunchDifference, RoundingMayMoveAnIntegerOrSendAFewElsewhere) {
    const std::vector<std::uint8_t> plain(1000, 100);
    EXPECT_EQ(agreementOf(std::vector<std::uint8_t>(1000, 101), plain, pointerTo("uchar"), withFloats),
              Agreement::Doubtful);
    std::vector<std::uint8_t> checked = plain;
    std::fill_n(checked.begin(), 5, 200);
    EXPECT_EQ(agreementOf(checked, plain, pointerTo("uchar"), withFloats), Agreement::Doubtful);
    std::fill_n(checked.begin(), 50, 200);
    EXPECT_EQ(agreementOf(checked, plain, pointerTo("uchar"), withFloats), Agreement::Different);
}

TEST(LaunchDifference, AtomicsMayHandOutPlacesInAnyOrder) {
    constexpr KernelEffects ordered{.dependsOnAtomicOrder = true};
    EXPECT_EQ(agreementOf<int>({7, 8, 9}, {9, 7, 8}, pointerTo("int"), ordered), Agreement::Same);
    EXPECT_EQ(agreementOf<int>({7, 8, 9}, {9, 7, 7}, pointerTo("int"), ordered), Agreement::Doubtful);
    EXPECT_EQ(agreementOf<int>({7, 8, 9}, {9, 7, 8}, pointerTo("int")), Agreement::Different);
}

TEST(LaunchDifference, PaddingIsNotCompared) {
    EXPECT_EQ(agreementOf<int>({1, 2, 3, 4}, {1, 2, 3, 5}, pointerTo("int3")), Agreement::Same);
    const Parameter pair{
        .type = {.fields = {{.type = {Scalar::Char}}, {.type = {Scalar::Short}, .offset = 2}}, .size = 4}};
    EXPECT_EQ(agreementOf<char>({1, 2, 3, 4}, {1, 9, 3, 4}, pair), Agreement::Same);
    EXPECT_EQ(agreementOf<char>({1, 2, 3, 4}, {1, 2, 9, 4}, pair), Agreement::Different);
}

}  // namespace
}  // namespace clcheck
