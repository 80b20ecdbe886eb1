#version 450

// Writes out every texel of one level, as a sampler gives it.

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) writeonly buffer Texels { vec4 texels[]; };
layout(binding = 2) uniform Constants { int level; };

void main() {
	uvec2 at = gl_WorkGroupID.xy;
	texels[at.y * gl_NumWorkGroups.x + at.x] = texelFetch(picture, ivec2(at), level);
}
