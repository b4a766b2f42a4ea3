__kernel void attract(__global const float4* bodies, __global float4* forces, int count) {
    const float4 own = bodies[get_global_id(0)];
    float4 force = 0;
    for (int other = 0; other < count; ++other) {
        const float3 offset = bodies[other].xyz - own.xyz;
        const float inverse = rsqrt(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z + 0.01f);
        force.xyz += offset * (bodies[other].w * inverse * inverse * inverse);
    }
    forces[get_global_id(0)] = force;
}
