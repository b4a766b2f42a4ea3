// no findings
typedef struct { char flag; float3 point; int unset; } Hit;

Hit hit_at(float3 point) { Hit hit; hit.flag = 1; hit.point = point; return hit; }
float4 scaled(float4 v, float by) { return v * by; }

__kernel void test(__global const float4 *a, __global float *out, int n)
{
    __local Hit hits[8];
    __local float4 tile[8];
    int g = get_global_id(0), l = get_local_id(0);
    float4 v;
    v.xyz = a[g].xyz;
    tile[l] = v + 1.0f;
    hits[l] = hit_at(v.xyz);
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 w = scaled(tile[7 - l], 2.0f) / (v + 1.0f);
    float4 fixed = select(w, (float4)(1), (int4)(0, 0, 0, -n));
    float4 turned = shuffle(w, (uint4)(3, 0, 1, n - 14));
    float4 normal = cross(v, w);
    Hit hit = n > 1 ? hits[7 - l] : hit_at(w.xyz);
    out[g] = fixed.w + turned.w + dot(w.xyz, w.xyz) + fabs(normal.w) + hit.point.z + hit.flag + (float4)(w.xy, v.zz).z;
}
