#version 450

layout(binding = 0) uniform Constants {
	mat4 transform;
	float ambient;
	vec3 light;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 inUV;

layout(location = 0) out vec2 uv;
layout(location = 1) out float shade;

void main() {
	gl_Position = transform * vec4(position, 1);
	gl_Position.y = -gl_Position.y; // The scene has y up, as Direct3D does.
	uv = inUV;
	shade = mix(max(dot(normal, light), 0), 1, ambient);
}
