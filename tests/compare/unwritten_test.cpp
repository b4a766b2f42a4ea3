#include "diagnose/compare/unwritten.hpp"

#include <gmock/gmock.h>

#include "arrays.hpp"

namespace clcheck {
namespace {

using WrittenMap = std::vector<std::uint8_t>;

TEST(Unwritten, AnElementNeedsAllOfItsBytes) {
    OutputComparison output{"out", arrayOf<std::int16_t>("short", {2, 2}, {0, 0, 0, 0})};
    const auto finding = findUnwritten(output, WrittenMap{1, 1, 1, 0, 1, 1, 0, 0}).value();
    EXPECT_EQ(finding.message, "nothing wrote 2 of 4 elements of `out` (50.0%)");
    EXPECT_EQ(finding.notes.at(0).message, "the first is out[0, 1], the last out[1, 1]");
    EXPECT_THAT(output.unwritten, testing::ElementsAre(0, 1, 0, 1));
}

TEST(Unwritten, AMissingLaneIsNamed) {
    OutputComparison output{"out", arrayOf<char>("char2", {1}, {0, 0})};
    EXPECT_EQ(findUnwritten(output, WrittenMap{1, 0}).value().notes.at(0).message, "it is out[0].y");
}

TEST(Unwritten, PaddingNeedNotBeWritten) {
    OutputComparison triple{"out", arrayOf<char>("char3", {1}, {0, 0, 0, 0})};
    EXPECT_FALSE(findUnwritten(triple, WrittenMap{1, 1, 1, 0}));
    OutputComparison rows{"out", arrayOf<char>("char", {2, 2}, {0, 0, 0, 0})};
    EXPECT_FALSE(findUnwritten(rows, WrittenMap{1, 0, 1, 0}, {.rowLength = 1}));
    OutputComparison structs{"out", arrayOf<Particle>("uchar", {1, 8}, {Particle{}})};
    EXPECT_FALSE(findUnwritten(structs, WrittenMap{1, 1, 1, 1, 1, 1, 0, 0}, particleLayout()));
}

}  // namespace
}  // namespace clcheck
