#include "tools/run/execute_job.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "diagnose/refusals/status_codes.hpp"
#include "reports/condense.hpp"
#include "tools/run/job_runner.hpp"

namespace clcheck {

void enterCaseFolder(const std::filesystem::path& folder) {
    using namespace std::string_view_literals;
    for (const char* name :
         {"CLCHECK_CACHE_DIR", "POCL_CACHE_DIR", "XDG_CACHE_HOME", "TMPDIR", "OCL_ICD_VENDORS", "CLCHECK_PYTHON"}) {
        const char* value = std::getenv(name);
        const bool mayBeBareName = name == "OCL_ICD_VENDORS"sv || name == "CLCHECK_PYTHON"sv;
        if (value != nullptr && *value != '\0' && (!mayBeBareName || std::filesystem::exists(value))) {
            setenv(name, std::filesystem::absolute(value).c_str(), 1);
        }
    }
    std::filesystem::current_path(folder);
}

void executeJob(const Job& job, const RunSettings& settings, const Channel& channel) {
    RunRecord record(blankResult(job, settings), settings, settings.timeoutSeconds.value_or(job.variant.timeoutSeconds),
                     channel, [&](RunResult& result) { condenseOutputs(result, settings.detail); });
    enterCaseFolder(job.variant.directory);
    try {
        JobRunner(job, record).run(job);
    } catch (const cl::Error& error) {
        throw Error(fmt::format("{} gave {} on {}", error.what(), openClErrorName(error.err()), job.device.name));
    }
    record.publish();
}

}  // namespace clcheck
