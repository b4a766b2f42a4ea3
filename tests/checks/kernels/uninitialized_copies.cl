typedef struct { int n; short h[3]; float3 p; } Rec;
typedef union { uint u; float f; uchar b[4]; } Bits;
void maybe(int *p, int c) { if (c) *p = 1; }
int lost(int c) { int r; if (c) r = 1; return r; }  // error: uninitialized
Rec make(int n) { Rec r; r.n = n; return r; }
float4 part(void) { float4 v; v.xy = (float2)(1, 2); return v; }
int second(Rec r) { return r.h[1]; }  // error: uninitialized
Rec filled(Rec r) { r.h[1] = 2; return r; }
float high(float4 v) { return v.w; }  // error: uninitialized
__kernel void test(__global int *out, int n, int zero, __local int *t)
{
    int g = get_global_id(0), l = get_local_id(0), x, s = 0;
    maybe(&x, zero);
    s += x;  // error: uninitialized
    s += lost(zero);  // triggers: 4
    Rec r, q;
    r.n = 1;
    q = r;  // with: 20
    s += q.n;  // with: 20
    s += q.h[1];  // error: uninitialized
    Bits b;
    b.b[0] = 1;
    s += b.u % 7;  // error: uninitialized
    float4 v;
    v.x = 1;
    s += v.x;
    s += v.y;  // error: uninitialized
    float4 d;
    d.xyz = (float3)(1);
    s += dot(d, d) > 0;  // error: uninitialized
    float3 e;
    e.x = e.y = e.z = 1;
    s += length(e);
    for (int i = 0; i < 2; i++) {
        int fresh;
        if (i == 0) fresh = 1;
        s += fresh;  // error: uninitialized
    }
    int k;
    switch (n) { case 1: k = 2; break; case 2: k = 3; }
    s += k;  // error: uninitialized
    __local int count;
    s += atomic_inc(&count) % 7;  // error: uninitialized
    float whole;
    s += fract(1.5f, &whole) + whole;
    int arr[4] = {1};
    s += arr[3];
    float4 acc;
    acc += (float4)(1);  // error: uninitialized
    {  // triggers: 53
        s += make(1).n;
        Rec m = make(1);
        s += m.h[0];  // error: uninitialized
    }
    {  // triggers: 57
        float4 pp = part();
        s += pp.z;  // error: uninitialized
    }
    __global int *p;
    if (zero) p = out;
    s += p == 0;  // error: uninitialized
    {  // triggers: 7
        Rec m = make(1), copy = r;
        s += second(m) + second(filled(m)) + second(filled(filled(copy)));
    }
    {  // triggers: 9
        float4 pp = part(), set = pp.xyxy;
        s += high(set) + high(pp) + high(high(set) + set) + high(set);
    }
    s += acc.y > 0;  // with: 49
    out[g] = s;
}
