// The one table of rules. Its readers define the macro, and include this file.
//
//   CLCHECK_RULE(Name, Kind, id within the kind, usual severity, summary, help)
//
// A CLCHECK_SITE_RULE is tested on the device, and needs a function describe<Name> in harness/faults; its comment
// gives the values that the device records. A message may replace the help with more exact advice.
// Users write ids into their files, so never rename one.
#ifndef CLCHECK_SITE_RULE
#define CLCHECK_SITE_RULE CLCHECK_RULE
#endif

// offset, object
CLCHECK_SITE_RULE(ObjectBounds, OutOfBounds, "object", Error,
    "An access lies outside the buffer or variable that its pointer came from.", "")
// index
CLCHECK_SITE_RULE(ArrayExtent, OutOfBounds, "array-extent", Error,
    "An index lies outside an array, a row of one, or a vector.", "")
// coordinate, size, axis
CLCHECK_SITE_RULE(ImageBounds, OutOfBounds, "image", Error,
    "A coordinate lies outside an image, and no sampler brings it back.",
    "clamp the coordinate, or use a sampler with `CLK_ADDRESS_CLAMP_TO_EDGE`")
// id, size
CLCHECK_SITE_RULE(MissingWorkItem, OutOfBounds, "work-item", Error,
    "A broadcast or a shuffle takes its value from a work-item that does not exist or does not take part.",
    "ids end one below the size, and a last group or sub-group can be smaller than the others")

// left, right, lane
CLCHECK_SITE_RULE(Overflow, Overflow, "signed-arithmetic", Error,
    "The result of signed arithmetic does not fit its type.",
    "convert an operand to a wider type before the operation; if wrapping is meant, use an unsigned type")
// left, right, lane
CLCHECK_SITE_RULE(FastProduct, Overflow, "mul24-operand", Warning,
    "A factor of `mul24` or `mad24` does not fit 24 bits, and the product depends on the device.", "use `*`")

// value
CLCHECK_SITE_RULE(Narrowing, Truncation, "narrowing", Error,
    "An integer does not fit the narrower type that it is stored in.", "")
// bits of the value, unused, lane
CLCHECK_SITE_RULE(FloatRange, Truncation, "float-range", Error,
    "A float does not fit the integer type that it is converted to.", "")

// value
CLCHECK_SITE_RULE(SignChange, Signedness, "sign-change", Error,
    "A `char` or `short` changes its value in the type of the other sign.",
    "use a type that holds the value, or cast it if the change is meant")
// value
CLCHECK_SITE_RULE(NegativeAsBits, Signedness, "to-unsigned", Warning,
    "A negative `char` or `short` goes into the unsigned type of its width, as in a byte decoder.",
    "cast it if its bits are meant; otherwise use a signed type")
// value
CLCHECK_SITE_RULE(TooLargeForSigned, Signedness, "too-large", Warning,
    "A large unsigned value turns negative in a signed type.",
    "use a type that holds the value, or cast it if the change is meant")
// value
CLCHECK_SITE_RULE(NegativeDivision, Signedness, "negative-division", Error,
    "A negative operand of `/` or `%` is made unsigned.", "cast the unsigned operand to a signed type")
// negative operand, other operand, answer
CLCHECK_SITE_RULE(NegativeCompared, Signedness, "negative-compared", Warning,
    "A comparison gives the wrong answer, because a negative operand is made unsigned.",
    "cast the unsigned operand to a signed type, or test for a negative value first")
// unsigned result
CLCHECK_SITE_RULE(NegativeWidened, Signedness, "negative-widened", Warning,
    "A result that should be negative is unsigned, and is widened.",
    "cast the unsigned operand to a signed type that is wide enough")
// value, object, offset
CLCHECK_SITE_RULE(HostSign, Signedness, "host-buffer", Error,
    "The kernel reads the host's data with the other sign.", "")
CLCHECK_RULE(HostScalarSign, Signedness, "host-scalar", Warning,
    "A scalar argument arrives with the other sign.", "use one type on both sides")

CLCHECK_RULE(HostType, Reinterpretation, "host-type", Error,
    "The host and the kernel give an argument different types.",
    "OpenCL converts no argument; use one type on both sides")
CLCHECK_RULE(PackedTriples, Reinterpretation, "packed-triples", Warning,
    "The host seems to pack triples that the kernel reads as 3-vectors.", "")

CLCHECK_RULE(BlankImage, Uninitialized, "blank-image", Warning, "A command reads an image of which no pixel was written.",
    "a new image starts with any contents, as does one after CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED; fill it first")
CLCHECK_RULE(UnwrittenReadBack, Uninitialized, "read-back", Warning, "The host reads back bytes that nothing has written.",
    "a new buffer starts with any contents; fill it first, or read only what the kernels write")
// offset, object, a bit for each lane that is unwritten, and 16 bits above for each that holds a copy of such
CLCHECK_SITE_RULE(UnwrittenRead, Uninitialized, "used", Error,
    "An unwritten value decides a branch, an address or a divisor, or goes into a result.", "")
CLCHECK_RULE(UnwrittenDropped, Uninitialized, "unused", Warning,
    "An unwritten value is read, and then only copied or dropped.", "")
CLCHECK_SITE_RULE(MissingReturn, Uninitialized, "missing-return", Error,
    "The value of a function is used that ended without `return`.", "return a value on every path through it")

// left, unused, lane
CLCHECK_SITE_RULE(DivisionByZero, DivisionByZero, "integer", Error, "An integer is divided by zero.",
    "the result is undefined and differs between devices; test the divisor first")

CLCHECK_RULE(NonFiniteMade, NonFinite, "from-finite", Warning,
    "An operation makes a NaN or an infinity from finite values, and it reaches an output.", "")
CLCHECK_RULE(NanOfInfinities, NonFinite, "from-infinite", Warning,
    "An operation makes a NaN from an infinity that was meant, such as a mask, and it reaches an output.",
    "treat the infinity apart, as for a row that is wholly masked, or use a large finite value in its place")

// offset, object
CLCHECK_SITE_RULE(Misaligned, Misaligned, "access", Error, "An address is no multiple of its type's alignment.",
    "`vloadn` and `vstoren` need only the alignment of one element")

CLCHECK_RULE(RaceInGroup, Race, "in-group", Error,
    "Two work-items of a group touch one byte, one writes, and no barrier lies between.",
    "give each work-item its own element, write to another buffer, or use atomics")
CLCHECK_RULE(RaceAcrossGroups, Race, "across-groups", Error,
    "Work-items of two groups touch one byte, and one writes.",
    "only the end of a launch orders groups: write to another buffer, use atomics, or split the work into two launches")
CLCHECK_RULE(RaceInSubGroup, Race, "in-sub-group", Error,
    "Two work-items of a sub-group touch one byte, one writes, and no barrier lies between.",
    "a sub-group need not run in lockstep; put a `sub_group_barrier` between the two accesses")
CLCHECK_RULE(RaceAtomicScope, Race, "atomic-scope", Error,
    "Two work-items use one atomic variable with a scope that does not hold them both.",
    "use `memory_scope_device` for what groups share, and `memory_scope_work_group` for what sub-groups share")
CLCHECK_RULE(RaceCopyPending, Race, "copy-pending", Error,
    "Memory is used while an async copy of it has not been waited for.",
    "call `wait_group_events` with the copy's event first; a barrier waits for no copy")
CLCHECK_SITE_RULE(CopyNotAwaited, Race, "copy-not-awaited", Error, "The kernel ends without waiting for an async copy.",
    "keep the event that it returns, and call `wait_group_events` with it")
// index in the list
CLCHECK_SITE_RULE(InvalidEvent, Race, "invalid-event", Error, "`wait_group_events` is given an event of no copy.",
    "wait only for events that copies have returned; 0 is none")
// index in the list
CLCHECK_SITE_RULE(ReleasedEvent, Race, "released-event", Warning,
    "`wait_group_events` is given an event that an earlier wait has released.", "wait for each event once")
// pixel, image
CLCHECK_SITE_RULE(ImageNotFenced, Race, "image-fence", Error,
    "A work-item reads a pixel that it has written, and no image fence lies between.",
    "put `atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item)` before the read, "
    "or keep the colour in a variable")
// offset, object, the other object
CLCHECK_SITE_RULE(RestrictAliased, Race, "restrict", Error,
    "Memory that a launch changes is touched through a `restrict` parameter and through another.",
    "the compiler may reorder these accesses; remove `restrict`, or give each parameter its own buffer")
CLCHECK_RULE(RaceLocalFence, Race, "local-fence", Warning,
    "Only a barrier without `CLK_GLOBAL_MEM_FENCE` orders two accesses to global memory.",
    "add `CLK_GLOBAL_MEM_FENCE` to the barrier")
CLCHECK_RULE(RaceAtomicRead, Race, "atomic-read", Warning, "A plain read sees what others change with atomics.",
    "the read can see any value on the way; read after a barrier or in a later launch")
CLCHECK_RULE(RaceSameValue, Race, "same-value", Warning,
    "A read is not ordered with writes that all store one value.", "put a barrier between the writes and the read")
CLCHECK_RULE(RaceOtherLanes, Race, "other-lanes", Warning, "Work-items write different lanes of one vector.",
    "access the lanes through a pointer to scalars")
CLCHECK_RULE(RaceTestAndSet, Race, "test-and-set", Warning, "Several work-items run `if (!flag) flag = 1`.",
    "harmless if it does not matter how many pass the test; else use `atomic_cmpxchg`")
CLCHECK_RULE(RaceHandshake, Race, "handshake", Warning,
    "No barrier orders two accesses, but atomics and fences may.",
    "the kernel's atomics and fences may order them; clcheck does not follow such handshakes")

CLCHECK_SITE_RULE(BarrierDivergence, BarrierDivergence, "not-reached", Error,
    "Only some work-items of a group or sub-group reach a barrier, or a function that they must all call.",
    "every work-item of a group must reach the same barriers; guard the work between them, and do not return or leave "
    "a loop early")
// number of the argument
CLCHECK_SITE_RULE(GroupArguments, BarrierDivergence, "arguments-differ", Error,
    "Work-items give different arguments to an async copy, a wait, a broadcast or a block access.",
    "the group makes one copy together, so leave local and global ids out of the arguments")
// size, full size
CLCHECK_SITE_RULE(PartialSubGroup, BarrierDivergence, "partial-sub-group", Error,
    "A block read or write is made by a sub-group that is smaller than the others.",
    "make the group's size a multiple of the sub-group's, or access the elements one by one there")

CLCHECK_RULE(AxisNotAsked, LaunchShape, "repeated-stores", Warning,
    "The kernel cannot tell the work-items or groups of a dimension apart, so they repeat each other's stores.", "")
CLCHECK_RULE(AxisNotLaunched, LaunchShape, "missing-dimension", Warning,
    "The kernel asks for an id in a dimension that the launch does not have.", "")
CLCHECK_RULE(AxesSwapped, LaunchShape, "swapped", Warning,
    "The launch has the kernel's width and height the other way round.",
    "the first size of a launch is that of `get_global_id(0)`")

CLCHECK_RULE(UnwrittenOutput, UnwrittenOutput, "elements", Error, "Nothing wrote some elements of an output.", "")
CLCHECK_RULE(Mismatch, Mismatch, "output", Error, "An output differs from the expected one.", "")
CLCHECK_RULE(BuildError, BuildError, "compiler", Error, "The kernel's source does not build.", "")
CLCHECK_RULE(LaunchError, LaunchError, "refused", Error, "The driver refuses the launch or an argument.", "")
CLCHECK_RULE(Crash, Crash, "process", Error, "The kernel, the driver or the program crashed.", "")
CLCHECK_RULE(ReferenceCrash, Crash, "reference", Error, "The reference failed.", "")
CLCHECK_RULE(Timeout, Timeout, "limit", Error, "A step did not end within its time limit.",
    "look for a loop that never ends; if the work is only long, raise --timeout")

// value
CLCHECK_SITE_RULE(AlwaysFalse, Suspicious, "always-false", Warning,
    "No value of the operand's type makes a comparison true.", "test the value before it is stored in that type")
// count
CLCHECK_SITE_RULE(ShiftCount, Suspicious, "shift-count", Warning, "A shift count wraps at the width of the type.",
    "widen the value before the shift, or treat such counts apart")
// bits of the first two operands
CLCHECK_SITE_RULE(NewNan, Suspicious, "new-nan", Warning, "Finite operands give NaN.",
    "a NaN spreads to everything that is computed from it; guard or clamp the operand")
// bits of the value
CLCHECK_SITE_RULE(NotFinite, Suspicious, "finite-math", Warning,
    "A NaN or an infinity arises although a build option promises that none does.",
    "the compiler may then drop tests such as `isnan`; guard the operands, or build without that option")
CLCHECK_SITE_RULE(VectorWithoutType, Suspicious, "comma-list", Warning,
    "A vector literal lacks its type, so its commas are operators.", "")
CLCHECK_SITE_RULE(DanglingResult, Suspicious, "dangling-result", Warning,
    "A function returns a pointer into its own variable.",
    "let the caller pass the memory in, or return a struct or a vector")
CLCHECK_SITE_RULE(Unsequenced, Suspicious, "unsequenced", Warning,
    "An expression changes a variable and uses it again, with no order between the two.",
    "make the change a statement of its own")
// the two arguments, lane
CLCHECK_SITE_RULE(UndefinedArguments, Suspicious, "undefined-arguments", Warning,
    "The result of a built-in function is undefined for its arguments.",
    "devices give different results here; correct the arguments, or treat this case apart")
CLCHECK_RULE(LaunchesDiffer, Suspicious, "launches-differ", Warning,
    "The checked and the plain kernel give different results, and no check found a fault.",
    "the cause can be a fault that the checks miss, or one in clcheck or in the driver; another device may tell which")
// the image's ChannelKind
CLCHECK_SITE_RULE(ImageChannels, Suspicious, "image-channels", Error,
    "An image of integers is read or written as floats, or the other way round.", "")
// the image's ChannelKind
CLCHECK_SITE_RULE(ImageSign, Suspicious, "image-sign", Warning,
    "An image of integers is read or written with the function for the other sign.", "")
CLCHECK_SITE_RULE(IntegerCoordinates, Suspicious, "integer-coordinates", Warning,
    "Integer coordinates meet a sampler that is normalised, filters or repeats.",
    "pass float coordinates, or use `CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST`")
CLCHECK_SITE_RULE(FilteredIntegers, Suspicious, "filtered-integers", Warning,
    "`read_imagei` or `read_imageui` has a linear sampler.",
    "use `CLK_FILTER_NEAREST`, or `read_imagef` on an image with normalised channels")
CLCHECK_SITE_RULE(UnnormalizedRepeat, Suspicious, "unnormalized-repeat", Warning,
    "A sampler repeats the image, and its coordinates are not normalised.",
    "use `CLK_NORMALIZED_COORDS_TRUE` and divide the coordinates by the image's size")
CLCHECK_RULE(VariantsDiffer, Suspicious, "variants-differ", Warning,
    "Variants that have no reference give different outputs for the same inputs.",
    "name the right one with `reference = { variant = \"NAME\" }`; if they are meant to differ, add "
    "`allow = [\"suspicious/variants-differ\"]`")
CLCHECK_RULE(DriverSuspect, Suspicious, "driver", Warning, "The evidence points at the driver's compiler.", "")
CLCHECK_RULE(NeedsLanguageVersion, Suspicious, "language-version", Warning,
    "The driver builds a valid kernel only with `-cl-std`.",
    "pass `-cl-std=CL1.2` in your program and in the case's `options`")

CLCHECK_RULE(UncheckedKernel, Unchecked, "kernel", Warning, "A kernel or a launch ran without checks.", "")
CLCHECK_RULE(UncheckedKind, Unchecked, "kind", Warning, "One kind of check could not be made in a kernel.", "")
CLCHECK_RULE(InexactResult, Unchecked, "inexact", Warning,
    "A kernel cannot run twice, so the program got the checked kernel's result.", "")
CLCHECK_RULE(LostResults, Unchecked, "lost-results", Error,
    "A failure of clcheck's own left launches unchecked, or lost what was found.",
    "fix the cause and run again; if a disk is full, TMPDIR names another folder")
CLCHECK_RULE(FaultyReference, Unchecked, "reference", Error,
    "The kernel that is the reference has a fault, so the outputs were not compared.",
    "fix the reference first; if it is meant so, name the kind in its `allow`")
CLCHECK_RULE(UncomparedExpectation, Unchecked, "expectation", Warning,
    "The data of a `clcheck_expect` could not be compared.", "")
CLCHECK_RULE(UnknownBuiltin, Unchecked, "unknown-function", Warning,
    "A pointer is handed to a function whose accesses are unknown.", "")
CLCHECK_SITE_RULE(ForeignPointer, Unchecked, "foreign-pointer", Warning,
    "A pointer leads into no argument or variable of the kernel.", "")
CLCHECK_SITE_RULE(TooManyBarriers, Unchecked, "barrier-count", Warning,
    "A launch passes more barriers than the race check can count.", "")

CLCHECK_RULE(FailedCall, ApiMisuse, "failed-call", Warning, "An OpenCL call fails.", "")
CLCHECK_RULE(UnreadableExpectation, ApiMisuse, "expectation", Error,
    "A `clcheck_expect` names memory that cannot be read, or a type or shape that does not fit it.", "")
CLCHECK_RULE(InvalidAccepted, ApiMisuse, "invalid-accepted", Error,
    "This driver accepts a call that the specification makes an error.", "")
CLCHECK_RULE(UseAfterRelease, ApiMisuse, "use-after-release", Error,
    "A call is given an object whose last reference the program has released.",
    "release an object after its last use, or retain it for each place that keeps its handle")
CLCHECK_RULE(ReleasedArgument, ApiMisuse, "released-argument", Error,
    "A kernel is launched with an argument that has been released.",
    "a kernel holds no reference to its arguments; release them after the launch is enqueued")
CLCHECK_RULE(ExtraRelease, ApiMisuse, "extra-release", Error,
    "An object is released more often than it was created and retained.",
    "pair each release with a creation or a retain; a query gives no reference")
CLCHECK_RULE(ReleasedBeforeUserEvent, ApiMisuse, "release-before-user-event", Warning,
    "A memory object is released while a command that uses it waits for a user event.",
    "OpenCL leaves this undefined, and some drivers hang in the release; call clSetUserEventStatus first")
CLCHECK_RULE(ReadOnlyWritten, ApiMisuse, "read-only-written", Error,
    "A kernel writes to memory that was created with `CL_MEM_READ_ONLY`.",
    "these flags say what kernels do, not the host; create it with `CL_MEM_READ_WRITE`")
CLCHECK_RULE(WriteOnlyRead, ApiMisuse, "write-only-read", Error,
    "A kernel reads memory that was created with `CL_MEM_WRITE_ONLY`.",
    "`+=` and atomics read too; create it with `CL_MEM_READ_WRITE`")
CLCHECK_RULE(MappedRegion, ApiMisuse, "mapped-region", Error,
    "A command uses a region that is mapped for writing, or writes one that is mapped for reading.",
    "call clEnqueueUnmapMemObject first; until then the device may have another copy than the host")
CLCHECK_RULE(MappedObject, ApiMisuse, "mapped-object", Warning,
    "A command uses a memory object while another part of it is mapped.",
    "OpenCL counts the whole object as mapped; unmap it first, or give each part a sub-buffer of its own")
CLCHECK_RULE(ReadMapWritten, ApiMisuse, "read-map-written", Warning,
    "The host writes to a region that it has mapped for reading only.",
    "add `CL_MAP_WRITE`, or the change may never reach the device")
CLCHECK_RULE(AliasedImage, ApiMisuse, "aliased-image", Error,
    "One image is read and written as two arguments of a launch.",
    "reads may or may not see the writes; write to a second image")
CLCHECK_RULE(AliasedHostPointer, ApiMisuse, "aliased-host-pointer", Error,
    "A command reads and writes the same host memory through two objects with `CL_MEM_USE_HOST_PTR`.",
    "a device may keep a copy for each object; pass one object twice, or sub-buffers of one")

CLCHECK_RULE(HostOverrun, HostMemory, "overrun", Error,
    "A transfer or a host pointer runs past the end of the host's memory.",
    "allocate as many bytes as the call uses, or use fewer")
CLCHECK_RULE(ChangedInTransfer, HostMemory, "changed", Error,
    "The source of a non-blocking write changes before anything waits for the write.",
    "make the write blocking, or wait for it before the memory is used again")
CLCHECK_RULE(FreedInUse, HostMemory, "freed", Error, "Host memory is freed while OpenCL may still use it.",
    "make the transfer blocking, or wait for it before the memory is freed")
CLCHECK_RULE(ShortTransfer, HostMemory, "short-transfer", Warning,
    "A transfer's size looks like a count of elements, or like `sizeof` of a pointer.",
    "give the size in bytes: the count of elements times `sizeof` of one element")
CLCHECK_RULE(NotAwaited, HostMemory, "not-awaited", Warning,
    "Nothing waits for a non-blocking read or map, or for a launch that writes the host's memory.",
    "the data may not be there yet; pass `CL_TRUE`, or call clFinish or clWaitForEvents before using it")
CLCHECK_RULE(UsedBeforeWait, HostMemory, "used-before-wait", Warning,
    "The host touches the memory of a read, a map or a launch before anything waits for that command.",
    "the command may not have run yet; move the wait in front of the first use")

CLCHECK_RULE(UnorderedCommands, Ordering, "commands", Error,
    "Two commands touch one byte of a memory object, one writes, and nothing orders them.",
    "put the event of one into the wait list of the other")
CLCHECK_RULE(PossiblyUnordered, Ordering, "possible", Warning,
    "Nothing orders two commands on one memory object, and it is not known whether they conflict.",
    "put the event of one into the wait list of the other")
CLCHECK_RULE(UnorderedTransfers, Ordering, "host-bytes", Error,
    "Two transfers touch one byte of the host's memory, one writes, and nothing orders them.",
    "put the event of one into the wait list of the other")

#undef CLCHECK_RULE
#undef CLCHECK_SITE_RULE
