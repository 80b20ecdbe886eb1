cbuffer Constants : register(b0)
{
    float4x4 transform;
    float ambient;
    float3 light;
};

Texture2D picture : register(t0);
SamplerState bilinear : register(s0);

struct Varying
{
    float4 position : SV_Position;
    float3 uv_shade : TEXCOORD0;
};

Varying vertex_main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0)
{
    Varying result;
    result.position = mul(transform, float4(position, 1.0));
    result.uv_shade = float3(uv, ambient + (1.0 - ambient) * max(dot(normal, light), 0.0));
    return result;
}

float4 pixel_main(Varying input) : SV_Target
{
    return float4(picture.Sample(bilinear, input.uv_shade.xy).rgb * input.uv_shade.z, 1.0);
}
