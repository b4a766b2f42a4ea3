#include "tests/checks/shortcut_oracle.hpp"

#include <gtest/gtest.h>

namespace clcheck::test {
namespace {

/// The others come from the kernel's text or the launch's shape, and need no run.
bool isOfRun(const Finding& finding) {
    return finding.kind != Kind::Unchecked && finding.kind != Kind::LaunchShape && finding.kind != Kind::Suspicious;
}

bool isLeftOpen(const Settlement& settlement, const Finding& finding) {
    const Residue& residue = settlement.proof.residue;
    if (residue.isEverything) {
        return true;
    }
    const auto isItsSite = [&](const slice::Check& check) {
        return check.mapOf < 0 && check.line == finding.location.line && residue.has(check.site) &&
               ruleTable.at(check.site % ruleTable.size()).kind == finding.kind;
    };
    const auto needsBytes = [](const proof::ArgumentProof& own) { return own.reach && !own.reach->needed.empty(); };
    return std::ranges::any_of(settlement.slice->checks, isItsSite) ||
           (finding.kind == Kind::Race && !residue.racing.empty()) ||
           (finding.kind == Kind::Uninitialized &&
            (!residue.mapped.empty() || std::ranges::any_of(settlement.proof.arguments, needsBytes)));
}

std::vector<std::vector<cl_uchar>> bufferContents(const TestKernel& kernel, const std::vector<Argument>& arguments) {
    std::vector<std::vector<cl_uchar>> contents;
    for (const Argument& argument : arguments) {
        if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
            contents.push_back(kernel.contents<cl_uchar>(buffer->buffer));
        }
    }
    return contents;
}

}  // namespace

Settlement settlementOf(TestKernel& kernel, std::vector<Argument> arguments, const Range& range,
                        const std::vector<std::size_t>& footprintArguments) {
    HostQuestions questions{.footprintArguments = footprintArguments};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (writtenMapOf(arguments[index])() != nullptr) {
            questions.partlyWritten.push_back(index);
            setWrittenMap(arguments[index], {});
        }
    }
    return kernel.shortcuts().settle(arguments, range, questions).value();
}

void expectLeftOpen(const Settlement& settlement, const std::vector<Finding>& findings) {
    // A proof holds only until a fault has been made harmless.
    const auto mayCause = [&](const Finding& fault, const Finding& effect) {
        return isLeftOpen(settlement, fault) &&
               (fault.kind == Kind::DivisionByZero ||
                (fault.kind == Kind::OutOfBounds && effect.kind == Kind::Uninitialized) ||
                fault.kind == Kind::Uninitialized);
    };
    for (const Finding& finding : findings) {
        EXPECT_TRUE(!isOfRun(finding) || isLeftOpen(settlement, finding) ||
                    std::ranges::any_of(findings, [&](const Finding& fault) { return mayCause(fault, finding); }))
            << "the host has ruled out " << listed({finding});
    }
}

std::optional<LaunchOutcome> expectResidueAgrees(TestKernel& kernel, const Settlement& settlement,
                                                 const std::vector<Argument>& arguments, const Range& range,
                                                 const std::vector<Finding>& findings, const LaunchOptions& options) {
    const auto before = bufferContents(kernel, arguments);
    auto outcome = kernel.shortcuts().checkResidue(kernel.queue(), arguments, range, settlement, options);
    EXPECT_TRUE(bufferContents(kernel, arguments) == before) << "the residue has changed a buffer";
    if (outcome) {
        EXPECT_EQ(listed(outcome->findings), listed(findings)) << "the residue has passed";
    }
    return outcome;
}

}  // namespace clcheck::test
