package d3d11

import (
	"fmt"
	"strconv"
	"strings"
)

// A vocabulary names the values of one type.
type vocabulary struct {
	kind   string
	prefix string // of Microsoft's constants
	names  []name
}

type name struct {
	value   uint32
	text    string
	aliases string // folded, with spaces between
}

var (
	usageNames = vocabulary{"usage", "D3D11_USAGE_", []name{
		{0, "DEFAULT", ""}, {1, "IMMUTABLE", ""}, {2, "DYNAMIC", ""}, {3, "STAGING", ""},
	}}
	bindNames = vocabulary{"bind flag", "D3D11_BIND_", []name{
		{uint32(BindVertexBuffer), "VERTEX_BUFFER", "vertex vb"},
		{uint32(BindIndexBuffer), "INDEX_BUFFER", "index ib"},
		{uint32(BindConstantBuffer), "CONSTANT_BUFFER", "constant cb uniform"},
		{uint32(BindShaderResource), "SHADER_RESOURCE", "srv"},
		{uint32(BindStreamOutput), "STREAM_OUTPUT", "so"},
		{uint32(BindRenderTarget), "RENDER_TARGET", "rt rtv"},
		{uint32(BindDepthStencil), "DEPTH_STENCIL", "ds dsv"},
		{uint32(BindUnorderedAccess), "UNORDERED_ACCESS", "uav"},
		{uint32(BindDecoder), "DECODER", ""},
		{uint32(BindVideoEncoder), "VIDEO_ENCODER", ""},
	}}
	cpuAccessNames = vocabulary{"CPU access flag", "D3D11_CPU_ACCESS_", []name{
		{uint32(CPUAccessWrite), "WRITE", ""}, {uint32(CPUAccessRead), "READ", ""},
	}}
	miscNames = vocabulary{"misc flag", "D3D11_RESOURCE_MISC_", []name{
		{uint32(MiscGenerateMips), "GENERATE_MIPS", ""},
		{uint32(MiscShared), "SHARED", ""},
		{uint32(MiscTextureCube), "TEXTURECUBE", "cube"},
		{uint32(MiscDrawIndirectArgs), "DRAWINDIRECT_ARGS", "indirect drawindirect"},
		{uint32(MiscBufferAllowRawViews), "BUFFER_ALLOW_RAW_VIEWS", "raw rawviews allowrawviews"},
		{uint32(MiscBufferStructured), "BUFFER_STRUCTURED", "structured"},
		{uint32(MiscResourceClamp), "RESOURCE_CLAMP", ""},
		{uint32(MiscSharedKeyedMutex), "SHARED_KEYEDMUTEX", "keyedmutex"},
		{uint32(MiscGDICompatible), "GDI_COMPATIBLE", ""},
		{uint32(MiscSharedNTHandle), "SHARED_NTHANDLE", "nthandle"},
		{uint32(MiscRestrictedContent), "RESTRICTED_CONTENT", ""},
		{uint32(MiscRestrictSharedResource), "RESTRICT_SHARED_RESOURCE", ""},
		{uint32(MiscRestrictSharedResourceDriver), "RESTRICT_SHARED_RESOURCE_DRIVER", ""},
		{uint32(MiscGuarded), "GUARDED", ""},
		{uint32(MiscTilePool), "TILE_POOL", ""},
		{uint32(MiscTiled), "TILED", ""},
		{uint32(MiscHWProtected), "HW_PROTECTED", ""},
	}}
	mapNames = vocabulary{"map type", "D3D11_MAP_", []name{
		{1, "READ", ""}, {2, "WRITE", ""}, {3, "READ_WRITE", ""}, {4, "WRITE_DISCARD", ""}, {5, "WRITE_NO_OVERWRITE", ""},
	}}
	levelNames = vocabulary{"feature level", "D3D_FEATURE_LEVEL_", []name{
		{0x9100, "9_1", ""}, {0x9200, "9_2", ""}, {0x9300, "9_3", ""}, {0xa000, "10_0", "10"}, {0xa100, "10_1", ""},
		{0xb000, "11_0", "11"}, {0xb100, "11_1", ""}, {0xc000, "12_0", "12"}, {0xc100, "12_1", ""},
	}}
	runtimeNames = vocabulary{"runtime", "", []name{
		{1, "11.0", "11"}, {2, "11.1", ""}, {3, "11.2", ""}, {4, "11.3", ""}, {5, "11.4", ""},
	}}
)

// ParseUsage reads a number or a name, such as "dynamic" or "D3D11_USAGE_DYNAMIC".
// Letter case, hyphens and underscores do not matter.
func ParseUsage(s string) (Usage, error) {
	v, err := usageNames.parseNumberOrName(s)
	return Usage(v), err
}

// ParseBindFlags reads numbers and names joined by "," or "|", such as
// "vertex,index" or "D3D11_BIND_CONSTANT_BUFFER".
func ParseBindFlags(s string) (BindFlags, error) { return parseSet[BindFlags](&bindNames, s) }

// ParseCPUAccessFlags reads a list such as "read,write", as [ParseBindFlags] does.
func ParseCPUAccessFlags(s string) (CPUAccessFlags, error) {
	return parseSet[CPUAccessFlags](&cpuAccessNames, s)
}

// ParseMiscFlags reads a list such as "raw,indirect", as [ParseBindFlags] does.
func ParseMiscFlags(s string) (MiscFlags, error) { return parseSet[MiscFlags](&miscNames, s) }

// ParseFeatureLevel reads a level such as "11_0", "9.3" or "0xb000".
func ParseFeatureLevel(s string) (FeatureLevel, error) {
	if v, err := strconv.ParseUint(s, 0, 32); err == nil && v >= uint64(FeatureLevel9_1) {
		s = FeatureLevel(v).String()
	}
	v, err := levelNames.parseName(s)
	return FeatureLevel(v), err
}

// ParseRuntime reads a version such as "11.1".
func ParseRuntime(s string) (Runtime, error) {
	v, err := runtimeNames.parseName(s)
	return Runtime(v), err
}

func (u Usage) String() string          { return usageNames.one(uint32(u)) }
func (f BindFlags) String() string      { return bindNames.set(uint32(f)) }
func (f CPUAccessFlags) String() string { return cpuAccessNames.set(uint32(f)) }
func (f MiscFlags) String() string      { return miscNames.set(uint32(f)) }
func (m MapType) String() string        { return mapNames.one(uint32(m)) }
func (l FeatureLevel) String() string   { return levelNames.one(uint32(l)) }
func (r Runtime) String() string        { return runtimeNames.one(uint32(r)) }

func (v *vocabulary) one(value uint32) string {
	for _, n := range v.names {
		if n.value == value {
			return n.text
		}
	}
	return strconv.FormatUint(uint64(value), 10)
}

func (v *vocabulary) set(value uint32) string {
	if value == 0 {
		return "0"
	}
	var parts []string
	for _, n := range v.names {
		if value&n.value != 0 {
			parts, value = append(parts, n.text), value&^n.value
		}
	}
	if value != 0 {
		parts = append(parts, fmt.Sprintf("%#x", value))
	}
	return strings.Join(parts, "|")
}

func parseSet[T ~uint32](v *vocabulary, s string) (T, error) {
	var set T
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",|+ ", r) }) {
		if strings.EqualFold(part, "none") {
			continue
		}
		value, err := v.parseNumberOrName(part)
		if err != nil {
			return 0, err
		}
		set |= T(value)
	}
	return set, nil
}

func (v *vocabulary) parseNumberOrName(s string) (uint32, error) {
	if value, err := strconv.ParseUint(s, 0, 32); err == nil {
		return uint32(value), nil
	}
	return v.parseName(s)
}

func (v *vocabulary) parseName(s string) (uint32, error) {
	want := strings.TrimPrefix(fold(s), fold(v.prefix))
	var known []string
	for _, n := range v.names {
		for spelling := range strings.FieldsSeq(fold(n.text) + " " + n.aliases) {
			if spelling == want {
				return n.value, nil
			}
		}
		known = append(known, strings.ToLower(n.text))
	}
	return 0, fmt.Errorf("unknown %s %q; the names are %s", v.kind, s, strings.Join(known, ", "))
}

func fold(s string) string {
	return strings.NewReplacer("_", "", "-", "", ".", "").Replace(strings.ToLower(strings.TrimSpace(s)))
}
