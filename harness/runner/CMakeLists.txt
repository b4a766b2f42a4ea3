clcheck_library(runner
    SOURCES execute_job.cpp job.cpp replay_command.cpp run_record.cpp selection.cpp verdict.cpp
            explore/explorer.cpp explore/search_space.cpp explore/trial_plan.cpp
            launch/build_log.cpp launch/device_memory.cpp launch/earlier_faults.cpp
            launch/host_types.cpp launch/launch_error.cpp
            launch/launcher.cpp launch/unwritten_copies.cpp launch/plain_program.cpp
            launch/pass_variables.cpp
            outputs/disagreement.cpp outputs/divergence.cpp outputs/examine_outputs.cpp outputs/save_outputs.cpp
            process/interruption.cpp process/phase.cpp process/reference_answers.cpp process/reference_process.cpp
            process/running_job.cpp process/scheduler.cpp process/shared_file.cpp process/worker.cpp
            trace/device_recording.cpp trace/element_name.cpp trace/trace_buffer.cpp trace/tracer.cpp
            trace/wide_workload.cpp trace/wrong_output.cpp
    USES clcheck_case clcheck_compare clcheck_device clcheck_device_list clcheck_explain clcheck_host clcheck_reports
         clcheck_suppress clcheck_trace Threads::Threads)
