// Every work-item counts its steps and signs what it stores; chosen ones log their values. See trace_layout.h.

// The index of the entry that starts with this key, or 0.
CLC_COLD ulong clc_trace_find(__global ulong *trace, uint table, uint words, ulong key)
{
    ulong low = 0, high = trace[table + 1];
    while (low < high) {
        const ulong middle = (low + high) / 2, entry = trace[table] + middle * words;
        if (trace[entry] == key)
            return entry;
        if (trace[entry] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

// The index of the cell for a byte or a pixel, or 0.
CLC_INLINE ulong clc_trace_cell(__global ulong *trace, ulong block, uint object, ulong offset)
{
    __global ulong *shadow = trace + trace[CLC_TRACE_OBJECTS] + object * CLC_SHADOW_WORDS;
    const ulong cell = offset >> shadow[CLC_SHADOW_SHIFT];
    if (cell >= shadow[CLC_SHADOW_CELLS] || (shadow[CLC_SHADOW_IS_LOCAL] && block == 0))
        return 0;
    return shadow[CLC_SHADOW_START] + (shadow[CLC_SHADOW_IS_LOCAL] ? block : 0) + cell;
}

CLC_COLD ulong clc_trace_pixel(__global ulong *trace, uint object, uint x, uint y, uint z)
{
    __global ulong *shadow = trace + trace[CLC_TRACE_OBJECTS] + object * CLC_SHADOW_WORDS;
    const ulong width = shadow[CLC_SHADOW_WIDTH], height = shadow[CLC_SHADOW_HEIGHT];
    return x < width && y < height ? x + width * (y + height * z) : ~0UL;
}

CLC_COLD void clc_trace_sign(__global ulong *trace, ulong block, ulong writer, uint object, ulong offset, ulong bytes)
{
    const ulong first = clc_trace_cell(trace, block, object, offset);
    const ulong last = clc_trace_cell(trace, block, object, offset + bytes - 1);
    for (ulong cell = first; first != 0 && cell <= last; cell++)
        trace[cell] = writer;
}

CLC_COLD void clc_trace_record(__global ulong *trace, uint window, uint step, uint probe, uint object, ulong offset,
                               ulong bytes, ulong bits)
{
    __global ulong *own = trace + window;
    const ulong index = step - own[CLC_WINDOW_FIRST];
    if (window == 0 || index >= own[CLC_WINDOW_SIZE])
        return;
    __global ulong *record = trace + own[CLC_WINDOW_LOG] + index * CLC_RECORD_WORDS;
    record[CLC_RECORD_PROBE] = (ulong)object << 32 | probe;
    record[CLC_RECORD_OFFSET] = offset;
    record[CLC_RECORD_BITS] = bits;
    const ulong first = clc_trace_cell(trace, own[CLC_WINDOW_BLOCK], object, offset);
    const ulong last = bytes == 0 ? first : clc_trace_cell(trace, own[CLC_WINDOW_BLOCK], object, offset + bytes - 1);
    uint next = CLC_RECORD_WRITERS;
    for (ulong cell = first, previous = 0; first != 0 && cell <= last && next < CLC_RECORD_WORDS; cell++) {
        if (trace[cell] != 0 && trace[cell] != previous)
            record[next++] = previous = trace[cell];
    }
    while (next < CLC_RECORD_WORDS)
        record[next++] = 0;
}

#define clc_sign(clc, object, offset, bytes) \
    clc_trace_sign((clc)->trace, (clc)->block, (ulong)(clc)->worker << 32 | (clc)->steps, object, offset, bytes)

// An atomic update is recorded before it signs, so that its record names the stores that it builds on.
#define clc_atomic_step(clc, probe, object, offset, bytes)                                                 \
    (clc_trace_record(clc_at(clc), probe, object, offset, bytes, 0), clc_sign(clc, object, offset, bytes), \
     (void)(clc)->steps++)

// A test in place spares most work-items the call, but so many branches take long to compile in a large kernel.
#define clc_step(clc, lanes, record) \
    ((CLC_TRACE_TESTS_IN_PLACE && !CLC_UNLIKELY((clc)->window) ? (void)0 : record), (void)((clc)->steps += (lanes)))
#define clc_at(clc) (clc)->trace, (clc)->window, (clc)->steps

CLC_COLD void clc_trace_group_size(__global ulong *trace, uint item, ulong x, ulong y, ulong z)
{
    if (item == 0) {
        trace[CLC_TRACE_GROUP_SIZE] = x;
        trace[CLC_TRACE_GROUP_SIZE + 1] = y;
        trace[CLC_TRACE_GROUP_SIZE + 2] = z;
    }
}

CLC_COLD ulong clc_trace_block(__global ulong *trace, uint group)
{
    const ulong entry = clc_trace_find(trace, CLC_TRACE_GROUPS, CLC_GROUP_WORDS, group);
    return entry == 0 ? 0 : trace[entry + 1];
}

CLC_INLINE void clc_start_trace(CLC_STATE, __global ulong *trace)
{
    clc->trace = trace;
    clc->steps = 0;
    clc->worker = trace[CLC_TRACE_FIRST_WORKER] + clc->item;
    clc->window = clc_trace_find(trace, CLC_TRACE_WINDOWS, CLC_WINDOW_WORDS, clc->item);
    clc->block = clc_trace_block(trace, clc_group_number());
    clc_trace_group_size(trace, clc->item, get_local_size(0), get_local_size(1), get_local_size(2));
}

CLC_COLD void clc_trace_end(__global ulong *trace, uint window, uint steps)
{
    if (window != 0)
        trace[window + CLC_WINDOW_STEPS] = steps;
}
