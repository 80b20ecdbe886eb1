#version 450

layout(binding = 1) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 1) in float shade;

layout(location = 0) out vec4 colour;

void main() {
	colour = vec4(texture(picture, uv).rgb * shade, 1);
}
