// The options of a build.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/support/build_options.hpp"
#include "tools/fix_program/calls/call_editor.hpp"

namespace clcheck::fix {
namespace {

class OptionEdits {
public:
    OptionEdits(CallEditor& editor, const CallGroup& group) : editor_(editor), group_(group) {}

    void propose() {
        const std::vector<BuildOption> options = splitBuildOptions(group_.first().source.options);
        for (const BuildOption& option : options) {
            if (option.flag == "-D") {
                redefine(option, options);
            }
            if (option.flag != "-I" && option.flag != "-w" && option.flag != "-cl-kernel-arg-info") {
                offer({{option.spelling, ""}}, option.flag == "-D" ? 22 : 8, "build without `" + option.spelling + "`");
            }
        }
        const std::string exact = "-cl-fp32-correctly-rounded-divide-sqrt";
        offer({{"", exact}}, 26, "build with `" + exact + "`");
    }

private:
    /// Each spelling gives way to another. The empty one is at the end.
    void offer(const std::map<std::string, std::string>& replacements, int cost, const std::string& message) {
        ProgramEdit edit{
            .message = message, .cost = cost, .option = replacements.begin()->first, .isInCallee = group_.isInCallee};
        std::string effect;
        for (const SeenCall* call : group_.calls) {
            std::string options;
            for (const BuildOption& option : splitBuildOptions(call->source.options)) {
                options +=
                    (replacements.contains(option.spelling) ? replacements.at(option.spelling) : option.spelling) + " ";
            }
            options += replacements.contains("") ? replacements.at("") : "";
            edit.plan.substitutes[call->sourceKey] = {call->source.text, options};
            edit.sites.push_back(call->site);
            effect += call->sourceKey + options;
        }
        editor_.add(std::move(edit), effect);
    }

    static std::string valueOf(const BuildOption& option) {
        return option.value.substr(std::min(option.macroHead().size() + 1, option.value.size()));
    }

    static std::string definition(const BuildOption& option, const std::string& value) {
        return fmt::format("-D{}={}", option.macroHead(), value);
    }

    /// Those that a macro may have to agree with.
    [[nodiscard]] std::set<std::int64_t> sizesOfLaunches() const {
        std::set<std::int64_t> sizes;
        for (const SeenCall& call : editor_.calls) {
            if (call.kind == CallKind::Launch && call.sourceKey == group_.first().sourceKey) {
                for (const CallField first : {CallField::Group0, CallField::Extent0}) {
                    const auto axes = call.fields.triple(first);
                    sizes.insert(axes.begin(), axes.end());
                }
            }
        }
        sizes.erase(0);
        return sizes;
    }

    void redefine(const BuildOption& option, const std::vector<BuildOption>& all) {
        const std::string own = valueOf(option);
        const auto define = [&](const std::string& value, int cost) {
            if (value != own) {
                offer({{option.spelling, definition(option, value)}}, cost,
                      fmt::format("build with `{}`, not `{}`", definition(option, value), option.spelling));
            }
        };
        for (const std::vector<std::string>& types : std::initializer_list<std::vector<std::string>>{
                 {"float", "double", "int", "uint"}, {"char", "uchar"}, {"short", "ushort"}, {"int", "long"}}) {
            for (const std::string& type : std::ranges::count(types, own) != 0 ? types : std::vector<std::string>{}) {
                define(type, 15);
            }
        }
        std::int32_t parsed = 0;
        if (own.empty() ||
            std::from_chars(own.data(), own.data() + own.size(), parsed).ptr != own.data() + own.size()) {
            return;
        }
        const std::int64_t number = parsed;
        for (const std::int64_t size : sizesOfLaunches()) {
            define(std::to_string(size), 15);
        }
        for (const std::int64_t value : {number + 1, number - 1, 2 * number, number / 2}) {
            define(std::to_string(value), 18);
        }
        for (const BuildOption& other : all) {
            if (other.flag == "-D" && option.spelling < other.spelling && !valueOf(other).empty() &&
                valueOf(other) != own) {
                offer({{option.spelling, definition(option, valueOf(other))}, {other.spelling, definition(other, own)}},
                      16,
                      fmt::format("swap the values of `{}` and `{}` in the options", option.macroName(),
                                  other.macroName()));
            }
        }
    }

    CallEditor& editor_;
    const CallGroup& group_;
};

}  // namespace

void proposeOptionEdits(CallEditor& editor) {
    const auto sitesOf = [&](const SeenCall& call) {
        const bool isUsed = call.kind == CallKind::Build && editor.sources.builds.contains(call.sourceKey);
        return std::vector(isUsed ? 1 : 0, call.site);
    };
    for (const CallGroup& group : editor.groups(sitesOf)) {
        OptionEdits(editor, group).propose();
    }
}

}  // namespace clcheck::fix
