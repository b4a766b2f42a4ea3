clcheck_library(runner
    SOURCES build_log.cpp device_memory.cpp examine_outputs.cpp execute_job.cpp explorer.cpp host_types.cpp
            interruption.cpp job.cpp launch_error.cpp launcher.cpp phase.cpp plain_program.cpp reference_process.cpp
            replay_command.cpp run_record.cpp running_job.cpp save_outputs.cpp scheduler.cpp search_space.cpp
            selection.cpp shared_file.cpp trial_plan.cpp verdict.cpp worker.cpp
    USES clcheck_case clcheck_compare clcheck_device clcheck_device_list clcheck_explain clcheck_reports
         clcheck_suppress Threads::Threads)
