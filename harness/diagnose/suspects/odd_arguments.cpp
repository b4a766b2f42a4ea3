// Parameters that are not used or not kept to, and inputs that are blank or look like another type.

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/support/text.hpp"
#include "diagnose/suspects/short_launch.hpp"

namespace clcheck::suspects {
namespace {

class OddArguments {
public:
    OddArguments(Inquiry& inquiry, const SurveyedLaunch& launch)
        : inquiry_(inquiry), launch_(launch), survey_(launch.survey) {}

    void find() {
        for (const unsigned parameter : survey_.plan.unusedParameters) {
            noteUnused(parameter);
        }
        for (std::size_t point = 0; point < survey_.tallies.size(); ++point) {
            noteStoreBeyondSize(point);
        }
        for (const JournalUse& use : launch_.entry.uses) {
            noteContents({launch_.number, &launch_.entry, &use});
            noteSharedBuffer(use);
            noteConstantResult(use);
            noteOverwrittenInput(use);
        }
    }

private:
    [[nodiscard]] const std::string& nameOf(unsigned parameter) const {
        return launch_.kernel.parameters[parameter].name;
    }

    /// The elements from the lowest to the highest that an access to a buffer has touched.
    [[nodiscard]] std::optional<Part> reachOf(std::size_t point) const {
        const JournalUse* use = launch_.useOf(survey_.plan.points[point].parameter);
        const Span hull = survey_.tallies[point].hull;
        if (use == nullptr || hull.size() == 0) {
            return std::nullopt;
        }
        return inquiry_.partOf({launch_.number, &launch_.entry, use}, Region(hull), {0, use->memory.span.size()});
    }

    void noteUnused(unsigned parameter) {
        std::vector<Note> value = inquiry_.valuesOf(launch_, {parameter});
        const Location& declared = launch_.kernel.parameters[parameter].location;
        const std::string unused =
            fmt::format("`{}` never uses its parameter `{}`", launch_.kernel.name, nameOf(parameter));
        const auto size = launch_.integerOf(parameter);
        for (std::size_t point = 0; size && point < survey_.tallies.size(); ++point) {
            const SurveyPoint& access = survey_.plan.points[point];
            const auto reach = reachOf(point);
            const auto loop = limitOf(survey_, access, true);
            if (reach && loop && !reach->isWhole() && std::cmp_equal(reach->total(), *size)) {
                const SurveyPoint& condition = survey_.plan.points[*loop];
                value.insert(value.begin(), {unused, declared});
                inquiry_.add(
                    launch_.number,
                    {fmt::format("`{}` keeps `{}` to {}, and the unused `{}` is {}", condition.text, access.text,
                                 reach->inWords(), nameOf(parameter), grouped(*size)),
                     condition.location, fmt::format("the loop may be meant to run up to `{}`", nameOf(parameter)),
                     value, Strength::Strong});
                return;
            }
        }
        if (value.empty()) {
            value.push_back(
                Note::pointingAt(inquiry_.journal.sites[launch_.entry.arguments[parameter].site], "it is set here"));
        }
        // Kernels of one family share a long list of sizes, of which each uses some.
        const bool isUsual = survey_.plan.unusedParameters.size() > 1 || (size && isSizeOfLaunch(*size));
        inquiry_.add(launch_.number, {unused, declared, "the code may use another value in its place", value,
                                      isUsual ? Strength::Faint : Strength::Fair});
    }

    [[nodiscard]] bool isSizeOfLaunch(std::int64_t size) const {
        return std::ranges::count(launch_.entry.range.global, static_cast<std::size_t>(size)) != 0;
    }

    /// The work-items are held to a size, and the index runs past it all the same.
    void noteStoreBeyondSize(std::size_t point) {
        const SurveyPoint& store = survey_.plan.points[point];
        const auto reach = store.kind == PointKind::Write && !store.origins.hasData ? reachOf(point) : std::nullopt;
        if (!reach || !reach->isStart() || reach->isWhole() || launch_.entry.range.dimensions != 1 ||
            !store.origins.parameters.empty()) {
            return;
        }
        for (const unsigned limit : store.limits) {
            const SurveyPoint& guard = survey_.plan.points[limit];
            const auto size = guard.origins.parameters.size() == 1 ? launch_.integerOf(guard.origins.parameters.front())
                                                                   : std::nullopt;
            if (size && *size > 0 && std::cmp_greater(reach->count(), *size) &&
                reach->count() % static_cast<std::size_t>(*size) != 0) {
                std::vector<Note> evidence{
                    {fmt::format("the work-items are held to that size by `{}`", guard.text), guard.location}};
                append(evidence, inquiry_.valuesOf(launch_, guard.origins.parameters));
                inquiry_.add(launch_.number,
                             {fmt::format("`{}` is stored in {}, although `{}` is {}", store.text, reach->inWords(),
                                          nameOf(guard.origins.parameters.front()), grouped(*size)),
                              store.index, "the index may have a wrong stride, or need a test of its own",
                              std::move(evidence), Strength::Strong});
            }
        }
    }

    /// The command that has written what the launch reads, if it is one.
    [[nodiscard]] const Production* sourceOf(const UseAt& at) const {
        const Consumption* read = inquiry_.flow.consumptionOf(at);
        return read == nullptr || read->isCut || read->sources.size() != 1
                   ? nullptr
                   : &inquiry_.flow.productions[read->sources.front().production];
    }

    void noteContents(const UseAt& at) {
        const ArgumentSurvey& argument = survey_.arguments[at.use->parameter];
        const Parameter& parameter = launch_.kernel.parameters[at.use->parameter];
        const Production* source = sourceOf(at);
        if (source == nullptr || argument.isUnwritten || parameter.isCast) {
            return;
        }
        const Account& account = argument.before;
        const Location& written = source->isLaunch() ? parameter.location : inquiry_.placeOf(*source->entry);
        if (!account.lookalike.empty()) {
            inquiry_.add(
                launch_.number,
                {fmt::format("`{}` is read as `{}`, and its bytes look like `{}`: it has {} where that gives {}",
                             parameter.name, parameter.type.element.value_or(ElementType{}).name(), account.lookalike,
                             account.asGiven, account.asLookalike),
                 written,
                 "the data may have another type than the kernel's",
                 {Note::pointingAt(parameter.location, "the kernel declares it here"),
                  {"it is written by " + inquiry_.nameOf(*source->entry), inquiry_.placeOf(*source->entry)}},
                 Strength::Strong});
        } else if (account.nans != 0 && !source->isLaunch()) {
            const bool spreads = std::ranges::any_of(
                survey_.arguments, [](const ArgumentSurvey& output) { return output.after.nans != 0; });
            const SurveyPoint* read = widestAccess(survey_, at.use->parameter, PointKind::Read);
            inquiry_.add(
                launch_.number,
                {fmt::format("the host gives `{}` NaNs: it has {}", parameter.name, inWords(account)),
                 written,
                 "a NaN spreads to all that is computed from it; leave it out here, or test for it in the kernel",
                 {Note::pointingAt(read != nullptr ? read->location : parameter.location, "the kernel reads it here")},
                 spreads ? Strength::Strong : Strength::Faint});
        } else if (account.isConstant && account.zeros > 1 && argument.written.empty() && !source->isLaunch()) {
            inquiry_.add(
                launch_.number,
                {fmt::format("all that `{}` reads from `{}` is 0", launch_.kernel.name, parameter.name),
                 written,
                 "the host's array may be filled only after this call, or the argument may be given the wrong buffer",
                 {Note::pointingAt(inquiry_.placeOfArgument(at), "the argument is set here")}});
        } else if (const auto& type = parameter.type.element;
                   type && type->scalar == Scalar::Char && account.lowest.starts_with('-')) {
            inquiry_.add(launch_.number,
                         {fmt::format("`{}` is read as `{}`, which has a sign, and holds {}", parameter.name,
                                      type->name(), inWords(account)),
                          parameter.location,
                          "bytes of pixels or of text may need `uchar`",
                          {{"it is written by " + inquiry_.nameOf(*source->entry), inquiry_.placeOf(*source->entry)}}});
        }
    }

    void noteConstantResult(const JournalUse& use) {
        const ArgumentSurvey& output = survey_.arguments[use.parameter];
        const auto varies = [](const ArgumentSurvey& input) {
            return !input.read.empty() && input.before.values > 1 && !input.before.isConstant;
        };
        const auto input = std::ranges::find_if(survey_.arguments, varies);
        const SurveyPoint* store = widestAccess(survey_, use.parameter, PointKind::Write);
        if (!output.after.isConstant || output.after.values == 1 || input == survey_.arguments.end() ||
            store == nullptr) {
            return;
        }
        const auto varying = static_cast<unsigned>(input - survey_.arguments.begin());
        inquiry_.add(launch_.number, {fmt::format("every value that `{}` writes to `{}` is {}", launch_.kernel.name,
                                                  nameOf(use.parameter), output.after.lowest),
                                      store->location,
                                      "a step on the way may saturate, cancel out or ignore the input",
                                      {{fmt::format("`{}` has {}", nameOf(varying), inWords(input->before)),
                                        launch_.kernel.parameters[varying].location}},
                                      Strength::Faint});
    }

    /// An output is often given zeros, but seldom data.
    void noteOverwrittenInput(const JournalUse& use) {
        const ArgumentSurvey& output = survey_.arguments[use.parameter];
        const SurveyPoint* store = widestAccess(survey_, use.parameter, PointKind::Write);
        if (!output.read.empty() || output.before.isConstant || output.before.values < 2 || store == nullptr) {
            return;
        }
        const auto input = std::ranges::find_if(inquiry_.flow.productions, [&](const Production& one) {
            return one.overwriter && one.overwriter->use == &use && !one.isLaunch() && one.taken.empty() &&
                   !one.isCut && one.made.contains(use.memory.span);
        });
        if (input != inquiry_.flow.productions.end()) {
            inquiry_.add(launch_.number,
                         {fmt::format("`{}` overwrites data in `{}` that it has not read: {}", launch_.kernel.name,
                                      nameOf(use.parameter), inWords(output.before)),
                          store->location,
                          "if that data is an input, the store may be meant to add to it",
                          {{input->entry->function + " puts it there", inquiry_.placeOf(*input->entry)}}});
        }
    }

    void noteSharedBuffer(const JournalUse& use) {
        const ArgumentSurvey& own = survey_.arguments[use.parameter];
        for (const JournalUse& earlier : std::span(launch_.entry.uses.data(), &use)) {
            const ArgumentSurvey& other = survey_.arguments[earlier.parameter];
            const auto& [input, output] = own.written.empty() ? std::tie(use, earlier) : std::tie(earlier, use);
            const std::vector<Span>& read = survey_.arguments[input.parameter].read;
            const bool isInPlace =
                own.written.empty() != other.written.empty() && read == survey_.arguments[output.parameter].written;
            const bool isReadTwice = own.written.empty() && other.written.empty() && own.read == other.read;
            // A pool is passed many times, with offsets.
            if (earlier.memory.storage != use.memory.storage || earlier.memory.span != use.memory.span ||
                read.empty() || !(isInPlace || isReadTwice)) {
                continue;
            }
            // A buffer is often updated in place, and an image cannot be.
            inquiry_.add(
                launch_.number,
                {fmt::format("`{}` is given the same memory as `{}`", nameOf(input.parameter),
                             nameOf(output.parameter)),
                 inquiry_.placeOfArgument({launch_.number, &launch_.entry, &input}),
                 "one of them may be meant to get another",
                 {Note::pointingAt(inquiry_.placeOfArgument({launch_.number, &launch_.entry, &output}),
                                   fmt::format("`{}` is set here", nameOf(output.parameter)))},
                 use.memory.pixelBytes != 0 ? Strength::Strong : (isInPlace ? Strength::Faint : Strength::Fair)});
        }
    }

    Inquiry& inquiry_;
    const SurveyedLaunch& launch_;
    const LaunchSurvey& survey_;
};

}  // namespace

void findOddArguments(Inquiry& inquiry, const SurveyedLaunch& launch) {
    OddArguments(inquiry, launch).find();
}

}  // namespace clcheck::suspects
