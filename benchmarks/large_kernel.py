"""Makes correct straight-line kernels, as code generators write them. They take a driver long to compile."""

import random

HEAD = """kernel void generated(global const uint* in, global uint* out, int factor) {
    int own = get_global_id(0) * 16, near = get_local_id(0) * 16, sum = 0;"""


def global_kernel(lines: int, seed: int) -> str:
    """Integer arithmetic on global memory."""
    pick = random.Random(seed).randrange
    body = [f"    sum = (sum * 3 + (int)(in[own + {pick(16)}] & 255) * factor) & 0xffff;" if line % 4
            else f"    out[own + {pick(16)}] = sum;" for line in range(lines)]
    return "\n".join([HEAD, *body, "}\n"])


def local_kernel(lines: int, seed: int) -> str:
    """Floating-point arithmetic on local memory."""
    pick = random.Random(seed).randrange
    body = ["    local float tile[1024];", "    float value = 0;",
            "    for (int i = 0; i < 16; i++) tile[near + i] = in[own + i] & 255;"]
    for line in range(lines):
        cell = f"tile[near + {pick(16)}]"
        body.append(f"    {cell} = value - {cell} * 0.25f;" if line % 2 else f"    value = {cell} * 0.5f;")
    return "\n".join([HEAD, *body, "    out[own] = as_uint(value);", "}\n"])


def racing_kernel(is_fixed: bool) -> str:
    """Each round of its loop races with the next, unless it is fixed."""
    return HEAD + f"""
    local float4 tile[64];
    int lane = get_local_id(0);
    float4 value = lane;
    for (int round = 0; round < 200 * factor; ++round) {{
        tile[lane] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = min(value, tile[lane ^ (1 << round % 6)]) + 1;
        {"barrier(CLK_LOCAL_MEM_FENCE);" if is_fixed else ""}
    }}
    out[own] = value.x;
}}
"""
