package d3d11

// resourceRules hold for buffers and textures alike.
var resourceRules = []rule{
	{forbids: unknownUsage, text: "{Usage} is not one of DEFAULT, IMMUTABLE, DYNAMIC and STAGING"},
	{forbids: unknownBind, text: "{BindFlags} has a bit that runtime {runtime} does not know"},
	{forbids: unknownCPU, text: "{CPUAccessFlags} has a bit that is neither READ nor WRITE"},
	{forbids: unknownMisc, text: "{MiscFlags} has a bit that runtime {runtime} does not know"},

	{when: immutable, needs: anyBind, forbids: gpuWrites, text: "{BindFlags} does not suit {Usage}, which needs a bind flag, and none that lets the GPU write"},
	{when: dynamic, needs: anyBind, forbids: gpuWrites, text: "{BindFlags} does not suit {Usage}, which needs a bind flag, and none that lets the GPU write"},
	{when: staging, forbids: anyBind, text: "{BindFlags} must be 0 with {Usage}"},
	{when: immutable, forbids: anyCPU, text: "{CPUAccessFlags} must be 0 with {Usage}"},
	{when: dynamic, needs: cpuWrite, forbids: cpuRead, text: "{CPUAccessFlags} must be exactly WRITE with {Usage}"},
	{when: staging, needs: anyCPU, text: "{CPUAccessFlags} must be READ, WRITE or both with {Usage}"},

	{when: shared, forbids: keyedMutex, text: "{MiscFlags} cannot have both SHARED and SHARED_KEYEDMUTEX"},
	{when: needsSharing, needs: shared | keyedMutex, text: "{MiscFlags} needs SHARED or SHARED_KEYEDMUTEX too"},
	{when: protected, forbids: anyCPU | vertex | index,
		text: "{MiscFlags} rules out CPU access, VERTEX_BUFFER and INDEX_BUFFER, but there are {CPUAccessFlags} and {BindFlags}"},
	{when: noTiles, forbids: tiled | tilePool, text: "{MiscFlags} needs tiled resources, which this device lacks at feature level {level}"},
	{when: tiled, needs: byDefault, forbids: anyCPU, text: "{MiscFlags} needs DEFAULT usage and no CPU access, not {Usage} and {CPUAccessFlags}"},
	{when: tiled, forbids: shared | keyedMutex | ntHandle | restricted | facts(MiscRestrictedContent) | guarded | tilePool,
		text: "{MiscFlags} joins TILED with a SHARED, RESTRICT, GUARDED or TILE_POOL flag"},
}

var bufferRules = []rule{
	{when: empty, needs: tilePool, text: "{ByteWidth} is allowed only for a tile pool"},
	{forbids: depthStencil | video, text: "{BindFlags} has a flag that is for textures only"},
	{forbids: surfaceOnly, text: "{MiscFlags} has a flag that is for textures only"},

	{when: byDefault | mappable, forbids: noMapOnDefault,
		text: "{CPUAccessFlags} must be 0 with {Usage} without MapOnDefaultBuffers, which this device lacks at feature level {level} on runtime {runtime}"},
	{when: byDefault | mappable, needs: resource | unordered, forbids: anyBind &^ (resource | unordered),
		text: "{CPUAccessFlags} with {Usage} is only for SHADER_RESOURCE and UNORDERED_ACCESS, not {BindFlags}; use DYNAMIC or STAGING"},
	{when: byDefault | mappable, forbids: anyMisc &^ (raw | structured),
		text: "{CPUAccessFlags} with {Usage} is only for typed, raw and structured buffers, not {MiscFlags}"},

	{when: constant, forbids: severalBinds, text: "{BindFlags} joins CONSTANT_BUFFER with another flag"},
	{when: constant, forbids: notMultipleOf16, text: "constant buffer {ByteWidth} is not a multiple of 16"},
	{when: constant | over65536, forbids: noOffsets,
		text: "constant buffer {ByteWidth} is above 65536, the limit without ConstantBufferOffsetting, which this device lacks on runtime {runtime}"},
	{when: unordered, forbids: streamOutput, text: "{BindFlags} joins UNORDERED_ACCESS with STREAM_OUTPUT"},

	{when: raw, forbids: structured, text: "{MiscFlags} makes a buffer both raw and structured"},
	{when: raw, needs: resource | unordered, text: "{MiscFlags} needs SHADER_RESOURCE or UNORDERED_ACCESS, not {BindFlags}"},
	{when: structured, forbids: anyBind &^ (resource | unordered), text: "{MiscFlags} allows only SHADER_RESOURCE and UNORDERED_ACCESS, not {BindFlags}"},
	{when: structured, forbids: badStride, text: "{StructureByteStride} is not a multiple of 4 from 4 to 2048"},
	{when: structured, forbids: notWholeElements, text: "{ByteWidth} is not a multiple of {StructureByteStride}"},
	{when: indirect, forbids: structured, text: "{MiscFlags} makes indirect arguments structured"},
	{when: indirect, forbids: under12, text: "{ByteWidth} is below 12, the size of the smallest indirect arguments"},

	{when: tilePool, needs: byDefault, forbids: anyBind, text: "a tile pool needs DEFAULT usage and no bind flag, not {Usage} and {BindFlags}"},
	{when: tilePool, forbids: anyMisc &^ (tilePool | shared | keyedMutex | ntHandle), text: "{MiscFlags} joins TILE_POOL with a flag other than the SHARED ones"},
	{when: tilePool, forbids: notWholeTiles, text: "tile pool {ByteWidth} is not a multiple of 65536"},
	{when: tiled, forbids: anyBind &^ (resource | renderTarget | unordered),
		text: "{MiscFlags} allows only SHADER_RESOURCE, RENDER_TARGET and UNORDERED_ACCESS, not {BindFlags}"},

	{when: level9, needs: vertex | index | constant | staging, forbids: severalBinds,
		text: "{BindFlags} must be exactly one of VERTEX_BUFFER, INDEX_BUFFER and CONSTANT_BUFFER at feature level {level}"},
	{when: noCompute, forbids: unordered | raw | structured,
		text: "this device has no raw, structured or unordered buffers at feature level {level}, but there are {BindFlags} and {MiscFlags}"},
	{when: below11 | unordered, needs: raw | structured, text: "{BindFlags} needs a raw or structured buffer at feature level {level}"},
	{when: below11, forbids: indirect, text: "{MiscFlags} needs feature level 11_0, not {level}"},

	{when: immutable, forbids: noData, text: "{Usage} needs initial data"},
	{forbids: shortData, text: "the initial data has {length} bytes, fewer than {ByteWidth}"},
}

var textureRules = []rule{
	{forbids: vertex | index | constant | streamOutput, text: "{BindFlags} has a flag that is for buffers only"},
	{forbids: indirect | raw | structured | tilePool, text: "{MiscFlags} has a flag that is for buffers only"},
	{when: byDefault, forbids: anyCPU, text: "{CPUAccessFlags} must be 0 for a texture with {Usage}"},
	{when: dynamic, forbids: severalSurfaces, text: "{Usage} allows only one level and one item"},
	{when: depthStencil, forbids: renderTarget | unordered, text: "{BindFlags} joins DEPTH_STENCIL with another flag that lets the GPU write"},
	{when: below11, forbids: unordered, text: "{BindFlags} needs feature level 11_0 for a texture, not {level}"},
	{when: generateMips, needs: renderTarget, text: "{MiscFlags} needs both RENDER_TARGET and SHADER_RESOURCE, not {BindFlags}"},
	{when: generateMips, needs: resource, text: "{MiscFlags} needs both RENDER_TARGET and SHADER_RESOURCE, not {BindFlags}"},
	{when: cube, forbids: notCube, text: "{MiscFlags} needs a texture whose shape is a cube"},
	{when: immutable, forbids: noData, text: "{Usage} needs initial data"},
}
