// Where a driver departs from the specification or from the others, and clcheck works around it.
// CLCHECK_QUIRK(name, drivers, the versions on which it was seen, reproducer, what happens)
// A row applies to all versions that its drivers stand for, since no workaround harms one that lacks the fault.

// Code asks for these. A test that is named fails on that driver without the row.
CLCHECK_QUIRK(SerialGroups, PoclCpu, "3.1 and 7.1", "benchmarks/measure.py overhead",
    "One thread runs all work-items of a group in turn, so they need no atomics among themselves.")
CLCHECK_QUIRK(VectorisesInnermostLoop, PoclCpu, "3.1 and 7.1", "benchmarks/measure.py overhead",
    "Only the innermost loop is vectorised. That over the work-items is not if they all store to one address.")
CLCHECK_QUIRK(FirstItemDecidesBranches, PoclCpu, "3.1 and 7.1", "test EachWorkItemTakesItsOwnWay",
    "Work-item 0 decides for its group a branch that follows a barrier, or that leaves a block with one.")
CLCHECK_QUIRK(StaleGlobalId, PoclCpuFrom4, "7.1", "test race_wait_for_other_copy",
    "Near a barrier or a loop that can be skipped, a work-item can get the global id after its group's last.")
CLCHECK_QUIRK(SubGroupsFromBarriers, PoclCpu, "7.1", "test out_of_bounds_shuffles_from_inactive",
    "The functions of sub-groups are made of barriers of the whole group.")
CLCHECK_QUIRK(DropsTestOfVolatileCopy, PoclCpu, "7.1", "test suspicious_finite_math",
    "Under -cl-finite-math-only, a test of the bits of a volatile copy is folded away.")
CLCHECK_QUIRK(CompilesAtLaunch, Pocl, "3.1 and 7.1", "the time until the event of a first launch is CL_RUNNING",
    "A kernel is compiled for each group size, between its submission and its start.")
CLCHECK_QUIRK(CachesBuilds, Pocl, "3.1 and 7.1", "the time of clGetProgramInfo(CL_PROGRAM_BINARIES)",
    "The driver has a cache of its own, and compiles a kernel once more when asked for its binary.")
CLCHECK_QUIRK(ReadsHeaderInEachBuild, PoclCpuBefore4, "3.1", "the time of clBuildProgram with and without -D_OPENCL_H_",
    "Each build reads the 18,000 lines of opencl-c.h, even one that is in the cache, unless its guard is defined.")
CLCHECK_QUIRK(RacesOnVariableLayout, Pocl, "7.1", "test StayRightWhenTwoProcessesBuildThemAtOnce",
    "Two processes that build one source at once leave cached kernels that disagree on where its variables are.")
CLCHECK_QUIRK(CrashesUnoptimised, Pocl, "3.1", "tests/known_cases/correct/async_barriers with -cl-opt-disable",
    "Kernels that are built with -cl-opt-disable can crash.")
CLCHECK_QUIRK(SearchesWorkingFolderFirst, Pocl | Nvidia, "PoCL 3.1 and NVIDIA 580",
    "test TheWorkingFolderIsSearchedWhenTheDriverSearchesIt",
    "The working folder is searched before those of -I, for every #include.")
CLCHECK_QUIRK(FillsSlowly, IntelCpu, "2026", "the times of clEnqueueFillBuffer and clEnqueueCopyBuffer",
    "A copy is ten times as fast as a fill.")

// The workarounds of these cost nothing, and are made on every driver. A comment beside each names its row,
// and a test that is named goes through it.
CLCHECK_QUIRK(GenericPointers, Nvidia | Pocl, "NVIDIA 580 and PoCL 7.1", "test language_private_results",
    "Without -cl-std, a pointer with no address space is taken for generic.")
CLCHECK_QUIRK(AcceptsUnknownFunctions, Nvidia, "580", "test TheDriverIsAskedForTheTypeOfEachUnknownCall",
    "Any unknown name is taken for a function that gives `int`.")
CLCHECK_QUIRK(ArgumentStaysShared, Nvidia, "580", "clSetKernelArg after clSetKernelArgSVMPointer",
    "A buffer is refused for an argument that has once been set to shared virtual memory.")
CLCHECK_QUIRK(AcceptsMisalignedSubBuffer, Nvidia, "580", "test AMisalignedSubBuffer",
    "A sub-buffer may have any origin.")
CLCHECK_QUIRK(SplitsQuotedOptions, Pocl, "3.1", "-I \"a b\"",
    "Build options are split at every space, quoted or not.")
CLCHECK_QUIRK(LargeStacks, PoclCpu, "3.1 and 7.1", "a private array of 64 KiB in groups of 256",
    "The private memory of a whole group lies on one thread's stack.")
CLCHECK_QUIRK(AddsBarriersToLoops, PoclCpuFrom4, "7.1", "test out_of_bounds_lost_origin",
    "Barriers are put around a loop even in a kernel that has none. Where it can be skipped, ids are then wrong.")
CLCHECK_QUIRK(SignedAbs, Pocl, "3.1", "test overflow_after_abs",
    "`abs` and `abs_diff` use signed arithmetic, so the top bit of the result is taken for 0.")
CLCHECK_QUIRK(CannotQueryBufferImage, Pocl, "3.1", "test EveryTypeHasItsBounds",
    "The queries of an `image1d_buffer_t` are declared, and not defined.")
CLCHECK_QUIRK(CopiesLocalArray, Pocl, "3.1", "a noinline static function with one `local` argument",
    "A `static` function that is always given a kernel's local array gets an array of its own.")
CLCHECK_QUIRK(DropsEndlessKernel, Pocl, "3.1", "a loop whose step may be 0",
    "A kernel is dropped whole if the optimiser finds a way into an endless loop.")
CLCHECK_QUIRK(FullSizeOfShortSubGroup, Pocl, "7.1", "a group that is no multiple of the sub-group",
    "get_sub_group_size() gives the full size for a short last sub-group.")
CLCHECK_QUIRK(CrashesOnFailedUserEvent, Pocl, "3.1", "test ALaunchBehindAFailedUserEventFailsAsItDoesAlone",
    "A user event that fails crashes the driver, unless the events of the commands behind it are held.")
CLCHECK_QUIRK(ForgetsInitialValues, Pocl, "7.1", "test OutlastLaunchesAndStartAnewInEachPass",
    "A second, identical build can leave its variables without their first values.")
CLCHECK_QUIRK(SubGroupsFromVectoriser, IntelCpu, "2026", "vec_type_hint on a kernel that uses sub-groups",
    "A kernel that is not vectorised has sub-groups of one work-item, and only the build log says so.")
CLCHECK_QUIRK(SpoilsVectorsOfThree, IntelCpu, "2026", "test VectorsOfThreeKeepTheirLanesInAFullGroup",
    "The vectoriser spoils a vector of three that passes through a call, by value or by address.")
CLCHECK_QUIRK(SkipsLaunchesAfterBuild, IntelCpu, "2026", "test CallbackMayTakeLocksAndLaunch",
    "After a build on the thread of an event callback, that queue's launches are skipped in silence.")
CLCHECK_QUIRK(BlockingWriteReturnsEarly, IntelCpu, "2026", "a blocking write that waits for a user event",
    "A blocking write returns before it has run.")
CLCHECK_QUIRK(LosesReleasedSubDevice, IntelCpu, "2026", "clRetainDevice after clCreateContext and clReleaseDevice",
    "A sub-device cannot be retained after its last release, although a context has it.")
CLCHECK_QUIRK(HidesSharedBuffer, IntelCpu, "2026", "clGetMemObjectInfo of such a buffer",
    "A buffer over shared virtual memory names a parent that is not valid, and no host pointer.")
CLCHECK_QUIRK(FenceIsBarrier, Rusticl, "22.3", "test IdleWorkItemsDoNotCutTheOthersShort",
    "mem_fence is taken for a barrier, so one in a branch cuts the kernel short.")
CLCHECK_QUIRK(NeedsConstantFlags, Rusticl, "22.3", "test EvaluateTheirArgumentsOnce",
    "The compiler aborts unless a barrier's flags are a constant.")
CLCHECK_QUIRK(AbortsOnLoopHints, Rusticl, "22.3", "test LoopHintsChangeNothing",
    "The compiler aborts on some loop hints.")
CLCHECK_QUIRK(CallbackBlocksQueries, Rusticl, "22.3", "test CallbackMayTakeLocksAndLaunch",
    "A callback that waits also holds up queries of its event.")

#undef CLCHECK_QUIRK
