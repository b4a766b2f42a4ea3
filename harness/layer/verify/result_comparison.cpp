#include "layer/verify/result_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "layer/settings.hpp"
#include "support/text.hpp"

namespace clcheck::layer {
namespace {

/// An image's format says what its memory holds. Other formats are left to guessing.
Parameter asPixels(Parameter parameter, const cl::Memory& memory) {
    const cl::Image2D image(memory(), true);
    static const std::map<cl_channel_type, Scalar> scalars{
        {CL_FLOAT, Scalar::Float},         {CL_HALF_FLOAT, Scalar::Half},       {CL_SIGNED_INT32, Scalar::Int},
        {CL_UNSIGNED_INT32, Scalar::UInt}, {CL_SIGNED_INT16, Scalar::Short},    {CL_SNORM_INT16, Scalar::Short},
        {CL_UNORM_INT16, Scalar::UShort},  {CL_UNSIGNED_INT16, Scalar::UShort}, {CL_SIGNED_INT8, Scalar::Char},
        {CL_SNORM_INT8, Scalar::Char},     {CL_UNORM_INT8, Scalar::UChar},      {CL_UNSIGNED_INT8, Scalar::UChar}};
    if (const auto scalar = scalars.find(image.getImageInfo<CL_IMAGE_FORMAT>().image_channel_data_type);
        scalar != scalars.end()) {
        parameter.type.size = image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
        parameter.type.element = {scalar->second, static_cast<unsigned>(parameter.type.size / sizeOf(scalar->second))};
    }
    return parameter;
}

/// A race, or a value that nothing wrote, is reason enough for two results, even where it is only a warning.
bool explainsDifference(const Finding& finding) {
    return finding.kind == Kind::Race || finding.kind == Kind::Uninitialized || finding.severity == Severity::Error;
}

Finding describeDifference(const KernelSignature& kernel, const Parameter& parameter,
                           const LaunchDifference& difference) {
    Finding finding = findingOf(
        Rule::LaunchesDiffer, kernel.location,
        fmt::format(
            "the checked and the plain kernel give different `{}`, and no check found a fault; the program gets "
            "the plain kernel's result, from this launch on",
            parameter.name));
    finding.object = parameter.name;
    finding.notes.push_back({fmt::format("they are far apart in {}; element {} has {} when plain and {} when checked",
                                         counted(difference.count, "value"), grouped(difference.element),
                                         difference.plain, difference.checked),
                             parameter.location});
    return finding;
}

/// Intel's runtime refuses a program that only its kernels keep alive, and OpenCL before 2.1 has no clones.
cl::Kernel anotherObjectOf(const Launch& launch) {
    cl::Kernel own(launch.handle, true);
    const bool hasClones = cl::Device(launch.device, true).getInfo<CL_DEVICE_VERSION>() >= "OpenCL 2.1";
    return hasClones ? own.clone() : cl::Kernel(own.getInfo<CL_KERNEL_PROGRAM>(), launch.kernel->name.c_str());
}

}  // namespace

void ResultComparison::judge(const std::vector<Argument>& originals, std::vector<Finding>& findings) const {
    const KernelSignature& kernel = launch_.twin->signature();
    const Contents checked = copies_.read({});
    WorstArgument worst = compare(originals, checked, copies_.read(copies_.copyOriginals({})));
    const bool isExplained = std::ranges::any_of(findings, explainsDifference);
    // Another queue may have written a part of the original meanwhile, or the kernel may have stored its address.
    if (worst.difference.agreement == Agreement::Different && !isExplained && !kernel.effects.prints) {
        worst = compare(originals, checked, runPlainOnCopies());
    }
    if (worst.difference.agreement == Agreement::Same) {
        return;
    }
    VerificationPlan& plan = launch_.twin->results().verification;
    plan.isDistrusted = true;
    if (worst.difference.agreement == Agreement::Different && !isExplained &&
        settings().session.checks.has(Rule::LaunchesDiffer) && !plan.isReported.exchange(true)) {
        findings.push_back(describeDifference(kernel, kernel.parameters[worst.index], worst.difference));
    }
}

ResultComparison::WorstArgument ResultComparison::compare(const std::vector<Argument>& originals,
                                                          const Contents& checked, const Contents& plain) const {
    const KernelSignature& kernel = launch_.twin->signature();
    WorstArgument worst;
    for (std::size_t index = 0; index < originals.size(); ++index) {
        const auto* image = std::get_if<ImageArgument>(&originals[index]);
        const Parameter& declared = kernel.parameters[index];
        LaunchDifference difference = compareLaunches(
            {copies_.bytesOf(index, before_), copies_.bytesOf(index, checked), copies_.bytesOf(index, plain)},
            image == nullptr ? declared : asPixels(declared, image->image), kernel);
        if (difference.agreement > worst.difference.agreement) {
            worst = {index, std::move(difference)};
        }
    }
    return worst;
}

ResultComparison::Contents ResultComparison::runPlainOnCopies() const {
    copies_.write(before_);
    // Another thread may be launching the program's own kernel object.
    cl::Kernel kernel = anotherObjectOf(launch_);
    return copies_.read({enqueuePlain(launch_.queue, kernel, copies_.arguments(), launch_.range)});
}

}  // namespace clcheck::layer
