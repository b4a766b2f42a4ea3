// no findings
// NVIDIA's compiler takes an unqualified pointer for generic, and these return one.
typedef struct { int low, high; } Span;

int *second(int *values) { return values + 1; }

const int *last(const int *values, int count)
{
    const int *at = values;
    while (--count > 0)
        ++at;
    return at;
}

Span *widen(Span *span)
{
    span->high++;
    return span;
}

int *highOf(Span *span) { return &span->high; }

void *untyped(int *values) { return values; }

int *find(int *values, int count, int wanted)
{
    for (int i = 0; i < count; i++)
        if (values[i] == wanted)
            return &values[i];
    return 0;
}

int *afterBarrier(int *values)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    return values + 2;
}

__kernel void test(__global int *out)
{
    int g = get_global_id(0);
    int values[3] = {g, 2 * g, 3 * g};
    Span span = {0, g};
    int *found = find(values, 3, 6);
    int sum = *second(values) + *last(values, 3) + *highOf(widen(&span)) + *(int *)untyped(values);
    if (values[0] == g)
        sum += *afterBarrier(values);
    out[g] = sum + (found ? *found : -1);
}
