#version 450

// Draws every texel of one level, as a sampler gives it.

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform Constants { int level; };
layout(location = 0) out vec4 texel;

void main() {
	texel = texelFetch(picture, ivec2(gl_FragCoord.xy) % textureSize(picture, level), level);
}
