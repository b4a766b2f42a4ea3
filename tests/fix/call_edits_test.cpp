#include <gmock/gmock.h>

#include <algorithm>

#include "tools/fix_program/calls/call_editor.hpp"

namespace clcheck::fix {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// A program with two buffers of 400 bytes, and the kernel `k(global float* data, float gain, int count)`.
class CallEdits : public testing::Test {
protected:
    CallEdits() {
        for (const std::uint64_t number : {1, 2}) {
            add(CallKind::CreateBuffer, {{CallField::Memory, number}, {CallField::Size, 400}});
        }
        const auto parameter = [](const char* name, ParameterKind kind, Scalar scalar) {
            return Parameter{.name = name, .kind = kind, .type = {.element = ElementType{scalar}, .size = 4}};
        };
        sources_.builds["source"].description.kernels.push_back(
            {"k",
             {parameter("data", ParameterKind::Buffer, Scalar::Float),
              parameter("gain", ParameterKind::Value, Scalar::Float),
              parameter("count", ParameterKind::Value, Scalar::Int)}});
    }

    SeenCall& add(CallKind kind, const std::map<CallField, std::uint64_t>& fields) {
        SeenCall& call = calls_.emplace_back(SeenCall{.kind = kind, .site = std::to_string(calls_.size())});
        lines_[call.site] = {"host.c", static_cast<unsigned>(calls_.size())};
        for (const auto& [field, value] : fields) {
            call.fields[field] = value;
        }
        return call;
    }

    void launch(std::vector<SeenArgument> arguments, std::uint64_t items = 100, std::uint64_t group = 0) {
        SeenCall& call = add(CallKind::Launch,
                             {{CallField::Dimensions, 1}, {CallField::Extent0, items}, {CallField::Group0, group}});
        call.kernel = "k";
        call.sourceKey = "source";
        call.arguments = std::move(arguments);
        for (SeenArgument& argument : call.arguments) {
            argument.site = call.site;
        }
    }

    static SeenArgument buffer() { return {.kind = ArgumentKind::Memory, .size = 8, .memory = 1}; }
    static SeenArgument number(double value, Scalar type) {
        return {.kind = ArgumentKind::Value, .bytes = bytesOf(value, type), .size = sizeOf(type)};
    }

    /// The likeliest first.
    [[nodiscard]] std::vector<std::string> messages() const {
        std::vector<ProgramEdit> edits = listCallEdits(calls_, sources_, lines_);
        std::ranges::stable_sort(edits, {}, &ProgramEdit::cost);
        std::vector<std::string> all;
        std::ranges::transform(edits, std::back_inserter(all), &ProgramEdit::message);
        return all;
    }

private:
    std::vector<SeenCall> calls_;
    KernelSources sources_;
    CallLines lines_;
};

TEST_F(CallEdits, ConvertANumberOfAnotherType) {
    launch({buffer(), number(2.5, Scalar::Double), number(100, Scalar::Int)});
    EXPECT_THAT(messages().front(), HasSubstr("pass 2.5 for `gain` as `float`, not as `double`"));
}

TEST_F(CallEdits, PutArgumentsWhereTheyFit) {
    launch({number(2, Scalar::Float), buffer(), number(100, Scalar::Int)});
    EXPECT_THAT(messages().front(), HasSubstr("swap the arguments for `data` and `gain`"));
}

TEST_F(CallEdits, CoverAScalarWithWholeGroups) {
    launch({buffer(), number(2, Scalar::Float), number(100, Scalar::Int)}, 32, 16);
    EXPECT_THAT(messages(), Contains("launch `k` over (112), not (32): cover `count`"));
}

TEST_F(CallEdits, NeverLetTheProgramSeeLessOfItsResult) {
    add(CallKind::Read, {{CallField::Memory, 1}, {CallField::Size, 100}, {CallField::Blocks, 1}});
    const std::vector<std::string> all = messages();
    EXPECT_THAT(all, Contains("read 400 bytes, not 100"));
    EXPECT_THAT(all, Contains("use the buffer made at host.c:2, not the buffer made at host.c:1"));
    EXPECT_THAT(all, Not(Contains("read 25 bytes, not 100")));
    EXPECT_THAT(all, Not(Contains("read 800 bytes, not 100")));
}

}  // namespace
}  // namespace clcheck::fix
