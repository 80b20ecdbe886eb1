package d3d11

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/texkiln/texkiln/gpu"
)

// facts holds, a bit each, all that the rules ask about a call and its device.
// That makes a rule three masks, and a table of them quick to run.
type facts uint64

// The misc flags keep their bits; the bind and CPU access flags go above them.
const (
	bindShift = 20
	cpuShift  = 15

	generateMips = facts(MiscGenerateMips)
	shared       = facts(MiscShared)
	cube         = facts(MiscTextureCube)
	indirect     = facts(MiscDrawIndirectArgs)
	raw          = facts(MiscBufferAllowRawViews)
	structured   = facts(MiscBufferStructured)
	keyedMutex   = facts(MiscSharedKeyedMutex)
	ntHandle     = facts(MiscSharedNTHandle)
	restricted   = facts(MiscRestrictSharedResource | MiscRestrictSharedResourceDriver)
	guarded      = facts(MiscGuarded)
	tilePool     = facts(MiscTilePool)
	tiled        = facts(MiscTiled)
	protected    = facts(MiscHWProtected)
	surfaceOnly  = generateMips | cube | guarded | facts(MiscGDICompatible|MiscResourceClamp)
	anyMisc      = facts(1<<bindShift - 1)

	vertex       = facts(BindVertexBuffer) << bindShift
	index        = facts(BindIndexBuffer) << bindShift
	constant     = facts(BindConstantBuffer) << bindShift
	resource     = facts(BindShaderResource) << bindShift
	streamOutput = facts(BindStreamOutput) << bindShift
	renderTarget = facts(BindRenderTarget) << bindShift
	depthStencil = facts(BindDepthStencil) << bindShift
	unordered    = facts(BindUnorderedAccess) << bindShift
	video        = facts(BindDecoder|BindVideoEncoder) << bindShift
	gpuWrites    = streamOutput | renderTarget | depthStencil | unordered
	anyBind      = vertex | index | constant | resource | gpuWrites | video

	cpuWrite = facts(CPUAccessWrite) << cpuShift
	cpuRead  = facts(CPUAccessRead) << cpuShift
	anyCPU   = cpuWrite | cpuRead
)

const (
	// The usages, in order.
	byDefault = cpuRead << (1 + iota)
	immutable
	dynamic
	staging
	unknownUsage

	unknownBind
	unknownCPU
	unknownMisc
	severalBinds
	mappable     // any CPU access
	needsSharing // a flag that qualifies SHARED
	noData

	// Of a buffer.
	shortData
	empty
	under12
	over65536
	notMultipleOf16
	notWholeTiles
	badStride
	notWholeElements

	// Of a texture.
	severalSurfaces
	notCube

	// Of the device.
	level9
	below11
	noCompute
	noOffsets
	noMapOnDefault
	noTiles
)

func fact(f facts, holds bool) facts {
	if holds {
		return f
	}
	return 0
}

// flagFacts returns what buffers and textures have in common.
func (d *Device) flagFacts(usage Usage, bind BindFlags, cpu CPUAccessFlags, misc MiscFlags, hasData bool) facts {
	const knownCPU = CPUAccessRead | CPUAccessWrite
	return d.lacks | byDefault<<min(usage, UsageStaging+1) |
		facts(bind&d.knownBind)<<bindShift | fact(unknownBind, bind&^d.knownBind != 0) |
		facts(cpu&knownCPU)<<cpuShift | fact(unknownCPU, cpu&^knownCPU != 0) |
		facts(misc&d.knownMisc) | fact(unknownMisc, misc&^d.knownMisc != 0) |
		fact(needsSharing, facts(misc)&(ntHandle|restricted) != 0) |
		fact(severalBinds, bind&(bind-1) != 0) | fact(mappable, cpu != 0) | fact(noData, !hasData)
}

// A rule applies when all of its when facts hold. It is broken if any that it
// forbids holds too, or none of those that it needs.
type rule struct {
	when, forbids, needs facts
	// In text, {Field} stands for the field's name and value, and {level} for a bare value.
	text string
}

// A ruleSet has bit i set if it holds rule i of a checker.
type ruleSet uint64

// A finding is what some facts say of each rule. A rule is broken if it applies, and
// has something forbidden or lacks what it needs.
type finding struct {
	notApplying  ruleSet // one of its when facts does not hold
	hasForbidden ruleSet
	hasNeeded    ruleSet
}

// Facts are looked up in groups of four, which keeps the tables small.
const (
	groupSize   = 4
	groupValues = 1 << groupSize
	groups      = 64 / groupSize
)

// A checker finds the first broken one of up to 64 rules. In plain form that is:
//
//	for _, r := range rules {
//		if f&r.when == r.when && (f&r.forbids != 0 || r.needs != 0 && f&r.needs == 0) {
//			return r
//		}
//	}
//
// To save a turn for each rule, it has worked out what each value of each group of
// facts says of all rules, and only has to join one finding from each group.
type checker struct {
	rules    []rule
	needy    ruleSet // the rules that need something
	findings [groups][groupValues]finding
}

var (
	bufferChecker  = sync.OnceValue(func() *checker { return newChecker(slices.Concat(resourceRules, bufferRules)) })
	textureChecker = sync.OnceValue(func() *checker { return newChecker(slices.Concat(resourceRules, textureRules)) })
)

func newChecker(rules []rule) *checker {
	c := &checker{rules: rules}
	for i, r := range rules {
		addIf := func(holds bool, set *ruleSet) {
			if holds {
				*set |= 1 << i
			}
		}
		addIf(r.needs != 0, &c.needy)
		for group := range groups {
			all := facts(groupValues-1) << (groupSize * group)
			for value := range facts(groupValues) {
				found, holding := &c.findings[group][value], value<<(groupSize*group)
				addIf(r.when&all&^holding != 0, &found.notApplying)
				addIf(r.forbids&holding != 0, &found.hasForbidden)
				addIf(r.needs&holding != 0, &found.hasNeeded)
			}
		}
	}
	return c
}

// broken returns the first rule that is broken, or nil.
func (c *checker) broken(f facts) *rule {
	var all finding
	for group := range groups {
		found := &c.findings[group][f%groupValues]
		all.notApplying |= found.notApplying
		all.hasForbidden |= found.hasForbidden
		all.hasNeeded |= found.hasNeeded
		f >>= groupSize
	}
	lacking := c.needy &^ all.hasNeeded
	if broken := (all.hasForbidden | lacking) &^ all.notApplying; broken != 0 {
		return &c.rules[bits.TrailingZeros64(uint64(broken))]
	}
	return nil
}

// A violation puts a broken rule into words only if somebody asks.
type violation struct {
	rule    *rule
	device  *Device
	desc    BufferDesc
	dataLen int
}

func (v violation) err() error { return &gpu.Error{Result: gpu.ErrInvalidArg, Reason: v} }

func (v violation) Error() string {
	return strings.NewReplacer(
		"{ByteWidth}", fmt.Sprint("ByteWidth ", v.desc.ByteWidth),
		"{Usage}", fmt.Sprint("Usage ", v.desc.Usage),
		"{BindFlags}", fmt.Sprint("BindFlags ", v.desc.BindFlags),
		"{CPUAccessFlags}", fmt.Sprint("CPUAccessFlags ", v.desc.CPUAccessFlags),
		"{MiscFlags}", fmt.Sprint("MiscFlags ", v.desc.MiscFlags),
		"{StructureByteStride}", fmt.Sprint("StructureByteStride ", v.desc.StructureByteStride),
		"{length}", fmt.Sprint(v.dataLen),
		"{level}", v.device.level.String(),
		"{runtime}", v.device.runtime.String(),
	).Replace(v.rule.text)
}
