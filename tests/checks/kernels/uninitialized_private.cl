typedef struct { int low, high; } Range;

void fill(int *first) { *first = 1; }

__kernel void test(__global int *out, int n)
{
    int g = get_global_id(0), maybe, filled, counts[4], sum = 0;
    if (g)
        maybe = 1;
    sum += maybe;               // error: uninitialized "read `maybe`"
    fill(&filled);
    fill(counts);
    sum += filled + counts[0];
    counts[2]++;                // error: uninitialized "element 2 of `counts`"
    Range range;
    range.low = 0;
    {  // triggers: 20
        Range copy = range;
        sum += copy.low;
        sum += copy.high;           // error: uninitialized "`copy.high`"
    }
    int4 part, total;
    part.xy = 1;
    {  // triggers: 27
        int4 moved = part;
        sum += (moved * 2).x + moved.y;
        sum += moved.z;             // error: uninitialized "lane 2 of `moved`"
    }
    total += 1;                 // error: uninitialized "`total`"
    for (int i = 0; i < 2; i++) {
        int fresh;
        if (i == 0)
            fresh = n;
        sum += fresh;           // error: uninitialized
    }
    int unused;
    (void)unused;
    sum += total.x;  // with: 29
    sum += counts[2];  // with: 14
    out[g] = sum;
}
